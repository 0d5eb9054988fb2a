"""From the words on pages to blocks in reading order, and their outline."""
