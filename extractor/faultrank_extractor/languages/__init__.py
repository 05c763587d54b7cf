"""A front end and a linker for each language, and the catalogue that lists them."""
