"""The ways out of a study."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass

from hypocast.literature.services import open_services
from hypocast.models.caller import Caller, open_caller
from hypocast.models.questions import Guard
from hypocast.pipeline.work import OpenLiterature
from hypocast.study.study import Study


@dataclass(frozen=True)
class Connections:
    models: Callable[[Study, Guard], AbstractAsyncContextManager[Caller]]
    literature: OpenLiterature


DIRECT = Connections(
    lambda study, guard: open_caller(study.settings, study.ledger, study.secrets, guard=guard),
    lambda study, name, day: open_services(
        study.settings, study.ledger, study.secrets, retrieval_round=name, today=day
    ),
)
