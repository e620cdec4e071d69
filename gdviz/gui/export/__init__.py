"""Pictures and films of a scene, drawn by the same plots as the window."""
