"""The series, or the stretches within series, that are nearest to a query."""
