"""Stephen Silver's Life Lexicon: getting it, reading it and checking what it declares."""
