"""Stepping every generation: tiles on the plane, and patches on a bounded grid."""
