"""Simulated answers about originality."""

from hypocast.simulator.minds.reading import Mind

MINDS: dict[str, Mind] = {}
