"""The numbered sections of a report, each with its tables and figures."""
