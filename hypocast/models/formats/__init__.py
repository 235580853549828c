"""The three wire formats: what is sent, and what a reply means. None of it needs an SDK."""
