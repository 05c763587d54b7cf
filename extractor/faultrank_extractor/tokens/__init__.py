"""What the front ends share: from bytes to tokens, and from structure to facts."""
