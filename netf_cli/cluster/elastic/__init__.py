"""k-means on series under DTW or any other distance, where a centre must be searched for."""
