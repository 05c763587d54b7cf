"""Writing results: tables in three formats, atomic files and text that is safe in a terminal."""
