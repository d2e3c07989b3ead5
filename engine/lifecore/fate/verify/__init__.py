"""The checks behind `proved`: exact integers, and no search. docs/fates.md has the arguments."""
