"""Lists of cells: packing, sorting, linking and spelling them."""
