"""Dagster resources: the study, its store, literature services and models."""
