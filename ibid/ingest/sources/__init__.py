"""Where files come from: folders and URLs, and the rules for them."""
