"""The second stage: what each row and column of a table is, and the series that they hold."""
