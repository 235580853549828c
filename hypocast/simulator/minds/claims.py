"""Simulated answers about claims."""

from hypocast.simulator.minds.reading import Mind

MINDS: dict[str, Mind] = {}
