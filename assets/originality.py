"""Steps about originality."""

from hypocast.pipeline.steps import Step

STEPS: tuple[Step, ...] = ()
