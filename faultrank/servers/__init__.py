"""Long-lived interfaces, on standard input and output."""
