"""Every step of a study, each after those it needs."""

from assets import (
    claim_forecasts,
    claims,
    follow_up,
    forecasting,
    generation,
    judging,
    literature,
    originality,
    ratings,
    reports,
    statistics,
    tasks,
)
from hypocast.pipeline.steps import Pipeline

PIPELINE = Pipeline(
    step
    for subject in (
        literature,
        tasks,
        generation,
        judging,
        forecasting,
        claims,
        claim_forecasts,
        originality,
        ratings,
        statistics,
        follow_up,
        reports,
    )
    for step in subject.STEPS
)
