"""Where bytes go: atomic files, safe terminal text and the progress bar."""
