"""Outside the engines, cells take one of two *shapes*: a list of cells, or a quadtree."""
