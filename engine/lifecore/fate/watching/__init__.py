"""Running a pattern, and watching it for signs that a proof is worth trying."""
