"""What goes on paper: a lesson's handout, and a worksheet."""
