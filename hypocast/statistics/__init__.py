"""Every estimate of a cohort, as rows of one table. `analyses.compute_statistics` makes them."""
