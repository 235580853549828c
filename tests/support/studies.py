"""Small simulated studies, run in this process without Dagster."""

import csv
import io
import os
import signal
import subprocess
import sys
from contextlib import contextmanager

from click.testing import CliRunner
from ruamel.yaml import YAML

from assets.catalogue import PIPELINE
from dagster_project.cli import main
from hypocast.cohort.rounds import open_recheck
from hypocast.pipeline.connections import DIRECT
from hypocast.pipeline.executing import execute
from hypocast.pipeline.planning import make_plan
from hypocast.pipeline.querying import query
from hypocast.pipeline.scheduling import Schedule, Target
from hypocast.pipeline.steps import Pipeline
from hypocast.pipeline.survey import Survey
from hypocast.study.study import open_study

HYPOCAST = [sys.executable, "-m", "dagster_project.cli"]
WITHOUT_REPORTS = Pipeline(step for step in PIPELINE.steps if not step.name.endswith("report"))


def model(name, vendor, api="openai-chat", **more):
    price = {"input": 1, "output": 4}
    entry = {"vendor": vendor, "api": api, "id": name, "cutoff": "2026-04", "price": price}
    return {name: {**entry, "base_url": "simulated", **more}}


def small_settings():
    return {
        "cohorts": {
            "autumn": {
                "window": {"from": "2026-08-01", "to": "2026-08-12"},
                "boundary": "2026-06-30",
                "tasks": 3,
            }
        },
        "literature": {"base_url": "simulated"},
        "models": {
            **model("ash", "north"),
            **model("birch", "south"),
            **model("cedar", "east"),
            **model("dogwood", "west"),
        },
        "roles": {
            "task_writer": "cedar",
            "leak_reviewer": "dogwood",
            "generators": ["ash"],
            "judges": ["birch", "cedar", "dogwood"],
            "predictors": ["ash", "birch"],
        },
        "selection": {"gate": "ash", "panel": ["ash", "birch"]},
        "analysis": {"resamples": 200, "permutations": 99, "hint_permutations": 99},
    }


def merged(base, changes):
    """Mappings merge, None removes a key, and anything else replaces."""
    result = dict(base)
    for key, value in changes.items():
        if value is None:
            result.pop(key, None)
        elif isinstance(value, dict) and isinstance(result.get(key), dict):
            result[key] = merged(result[key], value)
        else:
            result[key] = value
    return result


class TrialStudy:
    def __init__(self, root, pipeline=PIPELINE):
        self.root, self.pipeline = root, pipeline

    @classmethod
    def create(cls, root, **changes):
        root.mkdir(parents=True, exist_ok=True)
        YAML().dump(merged(small_settings(), changes), root / "study.yaml")
        return cls(root)

    def edit(self, **changes):
        path = self.root / "study.yaml"
        YAML().dump(merged(YAML(typ="safe", pure=True).load(path), changes), path)

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, encoding="utf-8")

    def open(self):
        return open_study(self.root)

    @contextmanager
    def survey(self):
        with self.open() as study:
            yield Survey(self.pipeline, study)

    def attempt(self, *until, cohorts=(), pipeline=None):
        """Makes what it can, and gives each partition's last attempt by its name."""
        pipeline = pipeline or self.pipeline
        schedule, attempts = Schedule(Target(tuple(cohorts), until)), {}
        with self.open() as study:
            while ready := schedule.ready(survey := Survey(pipeline, study), ()):
                for node in ready:
                    schedule.launched(survey, node)
                    attempts[str(node)] = execute(pipeline, study, node, DIRECT).attempt
        return attempts

    def run(self, *until, **options):
        """The same, but everything must be published."""
        attempts = self.attempt(*until, **options)
        failed = {
            name: each.message for name, each in attempts.items() if each.ended != "published"
        }
        assert not failed, failed
        return attempts

    def plan(self, *until):
        with self.open() as study:
            return make_plan(self.pipeline, study, Target(until=until))

    def states(self):
        with self.survey() as survey:
            return {str(node): survey.standing(node).state for node in survey.nodes}

    def sql(self, text):
        with self.survey() as survey:
            header, rows = query(survey, text)
        return [dict(zip(header, row, strict=True)) for row in rows]

    def column(self, text):
        return [next(iter(row.values())) for row in self.sql(text)]

    def one(self, text):
        (value,) = self.column(text)
        return value

    def recheck(self):
        with self.open() as study:
            for name in study.paper_cohorts():
                open_recheck(study.records, name, study.today)

    def contents(self):
        """A digest of each published table's rows."""
        with self.survey() as survey:
            stamps = {
                (table.name, str(node.partition)): survey.study.store.stamp(table, node.partition)
                for node in survey.nodes
                for table in node.step.outputs
            }
        return {name: stamp.content for name, stamp in stamps.items() if stamp}

    def comparable(self, *assets):
        """Rows without their times, which differ between two runs of one study."""
        timeless = "SELECT COLUMNS(lambda name: NOT ends_with(name, '_at')) FROM {} ORDER BY ALL"
        return {asset: self.sql(timeless.format(asset)) for asset in assets}

    def calls(self):
        with self.open() as study:
            return study.ledger.calls.count()

    def cli(self, *arguments):
        """In this process. Commands that run partitions start workers, which takes seconds."""
        return CliRunner().invoke(
            main,
            [*map(str, arguments)],
            env={"HYPOCAST_STUDY": str(self.root)},
            catch_exceptions=False,
        )

    def start(self, *arguments, **options):
        """The real command, in a process of its own."""
        environment = {**os.environ, "HYPOCAST_STUDY": str(self.root), **options.pop("env", {})}
        # A shell that runs the tests in the background has them ignore Ctrl-C.
        options.setdefault("preexec_fn", lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, **options}
        return subprocess.Popen(
            [*HYPOCAST, *map(str, arguments)], env=environment, text=True, **options
        )


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text)))
