"""Which features differ between labelled groups, or go with a number."""
