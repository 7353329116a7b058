"""What the default classifier and regressor share: learners on views, tried on held-out series."""
