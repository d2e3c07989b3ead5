"""The pattern is machines and what they keep making. docs/proofs/growth.md has the argument."""
