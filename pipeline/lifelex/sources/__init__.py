"""From addresses, files, archives and names to patterns."""
