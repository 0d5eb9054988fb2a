"""Who may do what, and which collections a file gets."""
