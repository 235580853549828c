"""The services outside a study. Their addresses and limits are in `study.yaml`."""

from contextlib import AbstractAsyncContextManager
from datetime import date

import dagster as dg

from hypocast.literature.services import Services
from hypocast.models.caller import Caller
from hypocast.models.questions import Guard
from hypocast.pipeline.connections import DIRECT
from hypocast.study.study import Study


class ModelsResource(dg.ConfigurableResource["ModelsResource"]):
    """Language models, called through the ledger."""

    def open(self, study: Study, guard: Guard) -> AbstractAsyncContextManager[Caller]:
        return DIRECT.models(study, guard)


class LiteratureResource(dg.ConfigurableResource["LiteratureResource"]):
    """PubMed, Crossref, OpenAlex, Europe PMC and bioRxiv, called through the ledger."""

    def open(
        self, study: Study, retrieval_round: str, day: date
    ) -> AbstractAsyncContextManager[Services]:
        return DIRECT.literature(study, retrieval_round, day)
