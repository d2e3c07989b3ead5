"""These kernels pack, sort and link lists of cells, and convert them to and from RLE."""
