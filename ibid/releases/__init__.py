"""Changes, and the releases that they make."""
