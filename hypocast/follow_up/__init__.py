"""Freezing selected hypotheses, and seeing what later papers and experiments say of them."""
