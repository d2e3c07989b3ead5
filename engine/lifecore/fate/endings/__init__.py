"""The kinds of ending."""
