"""Claims that a paper confirms or contradicts, and forecasts of which are which."""
