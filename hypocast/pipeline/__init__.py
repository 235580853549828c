"""What a step is, when it is stale, and how it is made. Dagster records and launches these."""
