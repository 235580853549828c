"""Plain tests that a text does not give away a paper or its result."""
