"""Ways to predict a number from a series."""
