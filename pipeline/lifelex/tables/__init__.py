"""The columns, the rows and the Parquet files."""
