"""The columns of a proved ending. One that cannot be established is null; the fate stands."""
