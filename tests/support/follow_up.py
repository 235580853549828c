"""A registered study beside a simulator whose later literature is only what a test publishes."""

import shutil
from contextlib import contextmanager
from datetime import date, timedelta

from hypocast.follow_up import registry, watching
from hypocast.follow_up.listing import Choice, propose
from hypocast.follow_up.people import Statement, add_record
from hypocast.pipeline.connections import DIRECT
from hypocast.settings.simulator import SimulatorSettings
from hypocast.simulator.literature.statements import Finding
from hypocast.simulator.minds.reading import mechanism_in
from hypocast.simulator.server import running
from hypocast.study.study import SIMULATED_DATE
from tests.support.studies import TrialStudy

REGISTERED = date(2026, 11, 1)


def day(number):
    """So many days after registration."""
    return REGISTERED + timedelta(number)


def register(study, cohort="autumn", **choice):
    with study.survey() as survey:
        added = propose(survey, survey.study.cohort(cohort), Choice(**choice))
    study.run("registry")
    return added


def entries_of(study):
    with study.open() as opened:
        return registry.read(opened.records)


class Followed(TrialStudy):
    def __init__(self, root, server):
        super().__init__(root)
        self.server = server
        self.entries = entries_of(self)

    def publish(self, entry, supported=True, *, entered=5, cells=None, before="", **more):
        """A paper that tests the hypothesis. Gives its PMID."""
        own = cells_of(entry)
        finding = Finding(mechanism_in(entry.text), cells or own, "mice", supported)
        number = len(self.library.added())
        title = f"Trial {number} of {finding.mechanism.target} in {own}"
        abstract = f"{before} We studied {own} in colony {number}. {finding.sentence}".strip()
        return self.library.add(title, abstract, entered=day(entered), **more).pmid

    @property
    def library(self):
        return self.server.simulator.literature.library

    def move_to(self, number):
        with self.open() as study:
            study.records.append(SIMULATED_DATE, "", {"day": day(number).isoformat()})

    def look(self, on=None, sweep=False):
        if on is not None:
            self.move_to(on)
        with self.open() as study:
            return watching.open_sweep(study) if sweep else watching.look(study, DIRECT.literature)

    def follow(self, on=None, sweep=False):
        """The last attempts of the round's steps; none if there was nothing new."""
        self.look(on, sweep)
        return self.run("current_status")

    def record(self, entry, finding, run=True, **more):
        said = {"by": "R. Lab", "note": "Measured in 12 old mice.", **more}
        statement = Statement(hypothesis_id=entry.hypothesis_id, finding=finding, **said)
        with self.open() as study:
            result = add_record(study, statement)
            watching.open_for_records(study)
        if run:
            self.run("current_status")
        return result

    def status(self, entry):
        (row,) = self.sql(f"SELECT * FROM current_status WHERE entry = {entry.entry}")
        return row

    def about(self, table, entry, paper):
        where = f"entry = {entry.entry} AND paper_id = '{paper}'"
        return self.sql(f"SELECT * FROM {table} WHERE {where} ORDER BY round")

    def digest(self):
        return max((self.root / "reports/follow-up").iterdir()).read_text(encoding="utf-8")


def cells_of(entry):
    return entry.question.partition("why ")[2].partition(" of old")[0]


@contextmanager
def following(original, folder):
    with running(SimulatorSettings(papers_per_day=0)) as server:
        study = Followed(shutil.copytree(original.root, folder), server)
        study.edit(simulator={"url": server.url}, literature={"attempts": 2, "retry_wait_s": 0})
        yield study
