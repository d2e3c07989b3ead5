"""This package holds all the compiled code.

Importing one of its modules loads that module's kernels, which are compiled the first time. Kernels
write `word + 0` to widen a narrow integer to 64 bits before they pass it on.
"""

SLICE = 1_000_000  # work after which a kernel returns to Python, which can then see Ctrl-C
