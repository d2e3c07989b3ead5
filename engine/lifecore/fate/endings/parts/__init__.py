"""The pattern is small periodic objects that never meet. docs/proofs/parts.md has the argument."""
