"""Writing results: tables in each format, atomic files and text that is safe in a terminal."""
