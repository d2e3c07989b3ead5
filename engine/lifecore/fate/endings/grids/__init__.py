"""The pattern is on a bounded grid. docs/proofs/grids.md has the argument."""
