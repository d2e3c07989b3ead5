"""The checks behind `proved`: exact integers, and no guesses. docs/fates.md has the arguments."""
