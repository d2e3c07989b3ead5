"""How much input is taken. Each limit is well above the largest published collections."""

DOWNLOAD_BYTES = 256 << 20
DOWNLOAD_SECONDS = 1800
SHORT_DOWNLOAD_SECONDS = 60  # when there is a local copy to go on with
FILE_BYTES = 128 << 20  # one file, after unpacking
ARCHIVE_BYTES = 2048 << 20  # all that one archive unpacks to, inner archives included
ARCHIVE_DEPTH = 4
RLE_CELLS = 2_000_000  # a larger pattern is analysed, but its `rle` column is null
BYTES_IN_FLIGHT = 256 << 20  # patterns and results that have been read and not yet written
TRUSTED_EFFORT = 256  # the most that `verify` takes from the tables themselves
HISTORY_ROWS = 20_000_000
STORED_BYTES = 1024 << 20  # of results in the cache


def megabytes(size: int) -> str:
    return f"{size >> 20:,} MB"
