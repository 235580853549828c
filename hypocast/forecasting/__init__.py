"""Forecasts of whether a hypothesis will be confirmed, and the coins they must beat."""
