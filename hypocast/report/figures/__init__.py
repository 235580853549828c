"""Kinds of figure, drawn with Matplotlib."""
