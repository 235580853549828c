"""Hypotheses, proposed from a task's background and question alone."""
