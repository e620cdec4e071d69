"""One HTML file that plays a run or a lesson, in a browser or a notebook."""
