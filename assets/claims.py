"""Steps about claims."""

from hypocast.pipeline.steps import Step

STEPS: tuple[Step, ...] = ()
