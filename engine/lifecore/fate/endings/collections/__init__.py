"""The pattern is members that are each proved alone. docs/proofs/collections.md has the
argument."""
