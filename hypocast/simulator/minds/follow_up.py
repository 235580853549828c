"""Simulated answers about follow_up."""

from hypocast.simulator.minds.reading import Mind

MINDS: dict[str, Mind] = {}
