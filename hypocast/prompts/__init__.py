"""The prompts, which are the study's instrument, as template files."""
