"""This package makes pictures and plain words, of anything that has the attributes they need."""
