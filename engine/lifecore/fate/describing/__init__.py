"""What the descriptions of all endings share.

A column that cannot be established is null, and the fate stands.
"""
