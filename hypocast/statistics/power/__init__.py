"""How many tasks a study needs, and what they cost. Every result prints as plain sentences."""

from hypocast.statistics.power.assumptions import Assumptions, Figure, stated
from hypocast.statistics.power.pilot import observed
from hypocast.statistics.power.plans import Plan, for_difference, for_width, with_tasks

__all__ = [
    "Assumptions",
    "Figure",
    "Plan",
    "for_difference",
    "for_width",
    "observed",
    "stated",
    "with_tasks",
]
