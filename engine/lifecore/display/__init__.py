"""Pictures and plain words, of anything that has the attributes they need."""
