"""One file a plot. A plot draws the Picture that it is handed, and computes no descent."""
