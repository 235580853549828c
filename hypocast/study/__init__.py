"""A study folder: its settings, cohorts, ledger and tables."""
