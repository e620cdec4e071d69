"""The window. Panels say what the user asked for, the controller acts, and plots draw."""
