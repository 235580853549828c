"""Choosing hypotheses by the forecasts of a panel."""
