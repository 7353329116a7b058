"""k-means on points, where a centre is a mean."""
