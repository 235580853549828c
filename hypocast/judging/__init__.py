"""How hypotheses are scored against a paper, and how scores become outcomes."""
