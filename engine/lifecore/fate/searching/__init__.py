"""Guesses at how a pattern ends. Nothing here is trusted: a wrong guess fails its check."""
