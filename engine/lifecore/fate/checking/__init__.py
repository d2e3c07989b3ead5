"""The checks behind `proved`: exact integers, and no search. docs/proofs has the arguments."""
