"""Deciding how a pattern ends: guess cheaply, then prove exactly. See docs/proofs."""
