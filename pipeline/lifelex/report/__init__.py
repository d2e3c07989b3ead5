"""A static site made from a folder of tables. It opens from a file and needs no network."""
