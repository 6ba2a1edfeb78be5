"""Each module here has a function `rows()`, which gives its rows of the corpus."""
