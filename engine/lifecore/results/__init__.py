"""These are the values that users get back: what a pattern becomes, and what a diagram is for."""
