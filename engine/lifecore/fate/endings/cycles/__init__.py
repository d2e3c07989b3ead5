"""The same events recur, ever further apart. docs/proofs/cycles.md has the argument."""
