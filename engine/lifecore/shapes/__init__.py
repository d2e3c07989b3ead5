"""The two forms that cells take outside the engines: a list, and a quadtree."""
