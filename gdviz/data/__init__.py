"""File → Table → Dataset, and the synthetic examples. No Qt."""
