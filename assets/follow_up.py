"""Steps about follow_up."""

from hypocast.pipeline.steps import Step

STEPS: tuple[Step, ...] = ()
