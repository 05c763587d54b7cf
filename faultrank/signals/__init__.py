"""What history says of each row."""
