"""The blind spreadsheet that a person scores."""

from collections.abc import Container, Mapping
from pathlib import Path

from hypocast.digests import digest
from hypocast.errors import InputError
from hypocast.files.spreadsheets import write_csv, write_xlsx
from hypocast.files.tabular import Line, read_table
from hypocast.results import Results

_HEADER = (
    "code", "score", "hypothesis", "reference", "key elements", "question", "background", "scale",
)  # fmt: skip
_SCALE = """\
0: unrelated to the reference
1: same topic, another mechanism
2: a related pathway, or a shared element in another role
3: the same mechanism or target, important elements missing
4: the central causal claim with most key elements
5: the central causal claim with all key elements
The opposite direction of effect is at most 2. Synonyms count.
What the background or question already says earns no credit.
Of many alternatives, score the claim that it commits to."""
_WRITERS = {".xlsx": write_xlsx, ".csv": write_csv}


def write_audit_sheet(path: Path, results: Results, drawn: Mapping[str, str]) -> None:
    """Write one row per code of `drawn`: shuffled, but with a task's hypotheses together."""
    write = _WRITERS.get(path.suffix.casefold())
    if write is None:
        raise InputError(f"{path}: an audit sheet's name must end in .xlsx or .csv.")
    if path.exists():
        raise InputError(f"{path} exists and may hold scores. Move it, or choose another name.")
    tasks = {row.task_id: row for row in results.tasks}
    hypotheses = {row.hypothesis_id: row for row in results.hypotheses}
    rows = {}
    for code, id_ in drawn.items():
        hypothesis = hypotheses.get(id_)
        task = tasks.get(hypothesis.task_id) if hypothesis else None
        if not (hypothesis and hypothesis.text and task and task.reference):
            raise InputError(
                f"Hypothesis {id_} cannot be scored: the results lack its text or its task's "
                "reference. Audit results that hold both."
            )
        shown = (hypothesis.text, task.reference, task.key_elements, task.question, task.background)
        rows[digest(task.task_id), code] = (code, None, *shown, _SCALE)
    write(path, _HEADER, [rows[place] for place in sorted(rows)])


def read_audit_sheet(path: Path, codes: Container[str]) -> dict[str, int]:
    """The scores by row code. Rows may be left unscored, but each code must be among `codes`."""
    scores: dict[str, int] = {}
    first_row: dict[str, int] = {}
    for line in read_table(path, wanted={"code": (), "score": ()}, required=("code", "score")):
        code, score = line.text("code").casefold(), _score(line)
        if not code and score is None:
            continue
        if code not in codes:
            raise line.error(
                f"the code {code!r} is in no sample drawn in this study. Restore the code as "
                "it was written, or check that the sheet belongs here."
            )
        if score is None:
            continue
        first_row.setdefault(code, line.number)
        if scores.setdefault(code, score) != score:
            raise line.error(
                f"{code} is scored {score} here but {scores[code]} in row {first_row[code]}. "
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
