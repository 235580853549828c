"""The blind spreadsheet that a person scores."""

from pathlib import Path

from hypocast.errors import InputError
from hypocast.files.spreadsheets import write_csv, write_xlsx
from hypocast.files.tabular import Line, read_table
from hypocast.results import Results
from hypocast.statistics.audit.sample import AuditSample

_HEADER = (
    "code", "background", "question", "reference", "key elements", "hypothesis", "scale", "score",
)  # fmt: skip
_SCALE = """\
0: unrelated to the reference
1: same topic, another mechanism
2: a related pathway, or a shared element in another role
3: the same mechanism or target, important elements missing
4: the central causal claim with most key elements
5: the central causal claim with all key elements
The opposite direction of effect is at most 2."""
_WRITERS = {".xlsx": write_xlsx, ".csv": write_csv}


def write_audit_sheet(path: Path, results: Results, sample: AuditSample) -> None:
    """Write one row per hypothesis, in the order of their codes, which is a shuffle."""
    write = _WRITERS.get(path.suffix.casefold())
    if write is None:
        raise InputError(f"{path}: an audit sheet's name must end in .xlsx or .csv.")
    if path.exists():
        raise InputError(f"{path} exists and may hold scores. Move it, or choose another name.")
    tasks = {row.task_id: row for row in results.tasks}
    hypotheses = {row.hypothesis_id: row for row in results.hypotheses}
    rows = []
    for code, id_ in sorted(sample.drawn.items()):
        hypothesis = hypotheses.get(id_)
        task = tasks.get(hypothesis.task_id) if hypothesis else None
        if not (hypothesis and hypothesis.text and task and task.reference):
            raise InputError(
                f"Hypothesis {id_} cannot be scored: the results lack its text or its task's "
                "reference. Audit results that hold both."
            )
        shown = (task.background, task.question, task.reference, task.key_elements, hypothesis.text)
        rows.append((code, *shown, _SCALE, None))
    write(path, _HEADER, rows)


def read_audit_sheet(path: Path, *samples: AuditSample) -> dict[str, int]:
    """The scores by hypothesis id, from a sheet of any of the samples. Rows may be left unscored."""
    drawn = {code: id_ for sample in samples for code, id_ in sample.drawn.items()}
    scores: dict[str, int] = {}
    first_row: dict[str, int] = {}
    for line in read_table(path, wanted={"code": (), "score": ()}, required=("code", "score")):
        code, score = line.text("code"), _score(line)
        if not code and score is None:
            continue
        id_ = drawn.get(code.casefold())
        if id_ is None:
            raise line.error(
                f"the code {code!r} is in no sample drawn from this cohort. Restore the code as "
                "it was written, or check that the sheet belongs here."
            )
        if score is None:
            continue
        first_row.setdefault(id_, line.number)
        if scores.setdefault(id_, score) != score:
            raise line.error(
                f"{code} is scored {score} here but {scores[id_]} in row {first_row[id_]}. "
                "Keep one score."
            )
    if not scores:
        raise InputError(f"{path} has no scores. Fill in its score column and save it.")
    return scores


def _score(line: Line) -> int | None:
    score = line.integer("score")
    if score is not None and not 0 <= score <= 5:
        raise line.error(f"the score {score} is off the scale. Give a whole number from 0 to 5.")
    return score
