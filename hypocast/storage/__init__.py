"""Typed tables and their Parquet files."""
