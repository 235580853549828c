"""Steps about reports."""

from hypocast.pipeline.steps import Step

STEPS: tuple[Step, ...] = ()
