"""The whole pattern comes back. docs/proofs/recurrence.md has the argument."""
