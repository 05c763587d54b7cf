"""Python 2.7 to 3.14: the token front end, and linking."""
