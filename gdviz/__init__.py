"""Watch gradient descent find the line through your own data."""
