"""All that numba compiles. Importing it is slow, so the window does so off the GUI thread."""
