"""What the searches for all endings share. Nothing here is trusted: a wrong guess fails its
check."""
