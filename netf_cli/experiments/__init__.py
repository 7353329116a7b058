"""The papers' tables with their figures and page, and the evaluation of the defaults."""
