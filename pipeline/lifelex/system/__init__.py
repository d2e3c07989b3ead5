"""The file system and the terminal."""
