"""A study on several machines: its Dagster instance and its workers."""
