"""Tables: found on each page from its words and rules, then joined over pages and given their meaning."""
