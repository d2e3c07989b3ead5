"""Stephen Silver's Life Lexicon: reading it and checking what it declares."""
