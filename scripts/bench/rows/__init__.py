"""Each module here has `ROWS`: a name for each function that measures and prints one row."""
