"""`review`: what to read first in a change, and what it may lack."""
