"""What a pattern is for, from its cells. docs/mechanisms.md has the definitions and arguments."""
