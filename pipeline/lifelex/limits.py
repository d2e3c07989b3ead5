"""How much input is taken. Each limit is well above the largest published collections."""

DOWNLOAD_BYTES = 256 << 20
DOWNLOAD_SECONDS = 1800
FILE_BYTES = 128 << 20  # one file, after unpacking
ARCHIVE_BYTES = 2048 << 20  # all that one archive unpacks to, inner archives included
ARCHIVE_DEPTH = 4
RLE_CELLS = 2_000_000  # a larger pattern is analysed, but its `rle` column is null


def megabytes(size: int) -> str:
    return f"{size >> 20:,} MB"
