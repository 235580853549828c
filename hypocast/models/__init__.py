"""Asking language models, through the ledger."""
