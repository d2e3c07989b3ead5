"""Deciding how a pattern ends: guess cheaply, then prove exactly.

Start at `decide`, which searches for an ending and describes it, or at `claims`, which checks a
certificate. Each kind of ending has a folder in `endings`. What they share is in `checking`,
`searching` and `describing`. docs/proofs has the arguments, and docs/glossary.md the words.
"""
