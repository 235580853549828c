"""Ideas from keywords, and ratings of their originality."""
