"""Partitions and thin assets: load, call the science, check, publish."""
