"""The files of an export that say how it was made: settings, prompts, versions, checks, calls."""

import json
import platform
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from pydantic_core import to_jsonable_python

from hypocast.exchange.withholding import public_call, public_settings
from hypocast.files.spreadsheets import write_csv
from hypocast.ledger.calls import Call
from hypocast.pipeline.steps import Node
from hypocast.study.cohorts import Cohort
from hypocast.study.folder import FORMAT_VERSION
from hypocast.study.study import Study

_PACKAGES = ("hypocast", "numpy", "scipy", "duckdb", "dagster", "openai", "anthropic")
_SIMULATED = "**SIMULATED: the papers or the models are invented. These are not findings.**\n\n"
_IMPORTED = (
    "\nThis cohort was imported. The settings, prompts and calls are those of the study that "
    "holds it now, and do not describe the rows that came with it.\n"
)
_README = """\
# Results of cohort {cohort}

{simulated}| File | Holds |
|---|---|
| `report/` | The report, with its figures and tables |
| `statistics.csv` | Every estimate |
| `analysis.yaml` and the other CSV files | The data; `DICTIONARY.md` describes each column |
| `checks.csv` | What each of the pipeline's checks found |
| `settings.json`, `prompts/`, `versions.json` | How it was run, without keys or addresses |
| `calls.jsonl`, if present | Requests and raw replies; those that quote a paper may be withheld |
| `SHA256SUMS` | A checksum of every other file |

```sh
hypocast verify FOLDER             # or, inside the folder: sha256sum -c SHA256SUMS
hypocast analyze FOLDER --out DIR  # the same statistics, with no model
hypocast import FOLDER             # a cohort of your own study
```
{imported}"""


def write_provenance(study: Study, cohort: Cohort, nodes: Sequence[Node], folder: Path) -> None:
    simulated = study.is_simulated(cohort)
    versions = {
        "exported_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "simulated": simulated,
        "study_format": FORMAT_VERSION,
        "python": platform.python_version(),
        **{name: version(name) for name in _PACKAGES},
    }
    settings = study.settings.model_copy(update={"cohorts": {cohort.name: cohort.settings}})
    public = public_settings(settings.model_dump(mode="json", by_alias=True, exclude_none=True))
    texts = {
        "README.md": _README.format(
            cohort=cohort.name,
            simulated=_SIMULATED if simulated else "",
            imported=_IMPORTED if cohort.origin == "import" else "",
        ),
        "versions.json": json.dumps(versions, indent=1) + "\n",
        "settings.json": json.dumps(public, indent=1, ensure_ascii=False) + "\n",
        **{f"prompts/{name}": text for name, text in study.prompts.sources.items()},
    }
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    checks = (
        (check.table, node.partition.model, check.name, check.status, check.message)
        for node in nodes
        if node.partition.cohort == cohort.name
        and (attempt := study.attempts.last(node.step.name, node.partition))
        for check in attempt.checks
    )
    write_csv(folder / "checks.csv", ("table", "model", "check", "status", "message"), checks)


def write_calls(
    study: Study, cohort: Cohort, nodes: Sequence[Node], folder: Path, *, abstracts: bool
) -> None:
    reasons = {mark.key: mark.reason for mark in study.ledger.calls.marks()}
    with (folder / "calls.jsonl").open("w", encoding="utf-8", newline="\n") as file:
        for call in _calls(study, cohort, nodes):
            entry = public_call(call, abstracts=abstracts) | {"quarantine": reasons.get(call.key)}
            file.write(json.dumps(entry, default=to_jsonable_python) + "\n")


def _calls(study: Study, cohort: Cohort, nodes: Sequence[Node]) -> Iterator[Call]:
    """Those made for the cohort, discarded ones too, and those it shares with an earlier one."""
    own = (node for node in nodes if node.partition.cohort == cohort.name)
    used = {key for n in own for key in study.store.calls(n.step.outputs[-1], n.partition)}
    return (c for c in study.ledger.calls.rows() if c.cohort == cohort.name or c.key in used)
