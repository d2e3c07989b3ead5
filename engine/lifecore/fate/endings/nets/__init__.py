"""The pattern grows, and is too large to list. docs/proofs/nets.md has the argument."""
