"""Settings, objectives, the stepping loop and what can be said of a run. No Qt, no pandas."""
