"""Moving a cohort out of a study as plain files, and into another."""
