"""The demo's last part: register a list, let simulated months pass, and follow it."""

from collections import Counter
from datetime import timedelta

from assets import follow_up
from assets.catalogue import PIPELINE
from dagster_project.cli.display import say
from dagster_project.cli.register import register
from hypocast.follow_up import registry, watching
from hypocast.follow_up.digest import digest_file
from hypocast.follow_up.listing import Choice
from hypocast.follow_up.rounds import round_names
from hypocast.follow_up.tables import CURRENT_STATUS
from hypocast.pipeline.connections import DIRECT
from hypocast.pipeline.scheduling import Target
from hypocast.selection.freezing import declared_rules
from hypocast.selection.lists import SELECTION_LISTS
from hypocast.storage.partitions import Partition
from hypocast.study.study import SIMULATED_DATE, Study

BEFORE_FOLLOW_UP = Target(
    until=tuple(s.name for s in PIPELINE.steps if PIPELINE.up_to([s]).isdisjoint(follow_up.STEPS))
)

_TIME_PASSING = timedelta(days=150)


def open_first_round(study: Study, cohort: str) -> None:
    """The longest list of one generator: all of them would take thousands of calls."""
    if not registry.read(study.records):
        rows = study.store.read(SELECTION_LISTS, Partition(cohort))
        rules = declared_rules(study, study.cohort(cohort))
        main = (row for row in rows if row.rule == next(iter(rules), None) and row.selected)
        lists = Counter(row.generator for row in main)
        if not lists:
            say("The rule selected nothing, so there is no list to follow.", stderr=True)
            return
        generator = max(sorted(lists), key=lambda each: lists[each])
        register(study, study.cohort(cohort), Choice(generators=[generator]))
    later = study.settings.simulator.date + _TIME_PASSING
    study.records.once(SIMULATED_DATE, "", "demo", {"day": later.isoformat()})
    if not watching.look(study, DIRECT.literature):
        watching.open_for_records(study, also_entries=True)


def show_follow_up(study: Study) -> None:
    if stamp := study.store.stamp(CURRENT_STATUS, Partition()):
        say(f"Follow-up to the simulated day {study.today}. {stamp.note}")
        say(f"Digest: {study.folder.root / digest_file(round_names(study.records)[-1])}")
