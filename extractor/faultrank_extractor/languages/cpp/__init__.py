"""C and C++: the token front end, and linking."""
