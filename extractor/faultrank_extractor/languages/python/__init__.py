"""Python 2.7 to 3.15, and Cython: the token front end, and linking."""
