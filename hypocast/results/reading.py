"""Reading a results folder, however its files were saved."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from hypocast.errors import InputError
from hypocast.files.tabular import Line, read_table
from hypocast.results import rows
from hypocast.results.cells import cell_reader
from hypocast.results.contents import DESIGN_FILE, FILES, Results
from hypocast.results.design import Design
from hypocast.results.names import DECLARED_IN, Names
from hypocast.settings.loading import load_yaml
from hypocast.storage.schema import Column, Table

_TABLE_ENDINGS = (".csv", ".csv.gz", ".tsv", ".xlsx")
_ITEMS = ("hypotheses", "claims", "ideas")


def read_results(folder: Path) -> Results:
    """Every file that the folder has. A mistake is refused with its file and row."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give the folder that holds hypotheses.csv.")
    paths = {table.name: _find(folder, table.name, _TABLE_ENDINGS) for table in FILES}
    if not any(paths.values()):
        inner = min(folder.glob("*/hypotheses.csv"), default=None)
        raise InputError(
            f"{folder} holds no file of a results folder, such as hypotheses.csv or claims.csv."
            + (f" Did you mean {inner.parent}?" if inner else "")
        )
    design_path = _find(folder, Path(DESIGN_FILE).stem, (".yaml", ".yml"))
    names = Names({})
    results = _read(paths, design_path, names)
    if spellings := names.better_model_spellings():
        return _read(paths, design_path, Names(spellings))
    return results


def _find(folder: Path, stem: str, endings: tuple[str, ...]) -> Path | None:
    try:
        present = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}.") from error
    found = [p for ending in endings for p in present if p.name.casefold() == stem + ending]
    if len(found) > 1:
        raise InputError(f"{folder} has both {found[0].name} and {found[1].name}. Remove one.")
    return found[0] if found else None


def _read(paths: Mapping[str, Path | None], design_path: Path | None, names: Names) -> Results:
    found: dict[str, list[Any]] = {}
    design = Design()
    for table in FILES:
        path = paths[table.name]
        if path and _has_its_items(table, names):
            lines = _distinct(table, _lines(table, path, names))
            found[table.name] = list(_within_set_size(lines, design.set_size))
            if found[table.name]:
                names.close(table.name)
        if table is rows.MODELS and design_path:
            design = load_yaml(design_path, Design, names.unknown_models)
    found["models"] = [_with_its_original(row, names, paths) for row in found.get("models", ())]
    contents: dict[str, Any] = {name: tuple(its_rows) for name, its_rows in found.items()}
    return Results(design=names.respelled(design), **contents)


def _has_its_items(table: Table[Any], names: Names) -> bool:
    """Verdicts without their hypotheses say nothing; the analysis reports which file is absent."""
    kind = DECLARED_IN.get(table.key[0])
    return kind not in _ITEMS or kind == table.name or names.listed(kind)


def _lines(table: Table[Any], path: Path, names: Names) -> Iterator[tuple[Line, Any]]:
    fields = dataclasses.fields(table.row_type)
    required = [field.name for field in fields if field.default is dataclasses.MISSING]
    sheet = read_table(path, wanted={field.name: () for field in fields}, required=required)
    readers = [
        (column, _reader(table, column, names), column.name in (*required, *table.key))
        for column in table.columns
        if column.name in sheet.fields
    ]
    for line in sheet:
        values = {}
        for column, read, needed in readers:
            value = read(line)
            if value is None and needed and not column.nullable:
                raise line.error(f"{column.name} is empty. Fill it in, or remove the row.")
            if value is not None or needed:
                values[column.name] = value
        yield line, table.row_type(**values)


def _reader(table: Table[Any], column: Column, names: Names) -> Callable[[Line], object]:
    read, name = cell_reader(column), column.name
    spell: Callable[[str], str]
    if name == "method":
        spell = str.lower
    elif name == "item_id":
        spell = lambda text: _item(names, text)  # noqa: E731
    elif name in DECLARED_IN and (table, name) != (rows.TASKS, "paper_id"):
        spell = lambda text: names.spell(DECLARED_IN[name], text)  # noqa: E731
    else:
        return read

    def read_name(line: Line) -> str | None:
        text = line.text(name)
        try:
            return spell(text) if text else None
        except ValueError as error:
            raise line.error(f"{name} {text[:80]!r} {error}") from None

    return read_name


def _item(names: Names, text: str) -> str:
    """With either file absent, an unknown id may be one of its rows. The analysis counts those."""
    known = names.find("hypotheses", text) or names.find("claims", text)
    if not known and names.listed("hypotheses") and names.listed("claims"):
        raise ValueError("is in neither hypotheses.csv nor claims.csv.")
    return known or names.spell("coins", text)


def _distinct(table: Table[Any], lines: Iterator[tuple[Line, Any]]) -> Iterator[tuple[Line, Any]]:
    seen: dict[tuple[str, ...], tuple[int, Any]] = {}
    for line, row in lines:
        key = table.key_of(row)
        number, first = seen.setdefault(key, (line.number, row))
        if first is row:
            yield line, row
        elif first != row:
            name = next(
                c.name for c in table.columns if getattr(row, c.name) != getattr(first, c.name)
            )
            now, before = (str(getattr(each, name))[:80] for each in (row, first))
            raise line.error(
                f"{' / '.join(key)} has {name} {now!r} here and {before!r} in row {number}. "
                "Keep one of the two rows."
            )


def _within_set_size(lines: Iterator[tuple[Line, Any]], set_size: int) -> Iterator[Any]:
    sizes: Counter[tuple[str, str, str]] = Counter()
    for line, row in lines:
        if isinstance(row, rows.HypothesisRow):
            key = (row.task_id, row.generator, row.method)
            sizes[key] += 1
            if sizes[key] > set_size:
                raise line.error(
                    f"the set {' / '.join(key)} has more than {set_size} hypotheses. Remove the "
                    f"extra ones, or raise `set_size` in {DESIGN_FILE}."
                )
        yield row


def _with_its_original(
    model: rows.ModelRow, names: Names, paths: Mapping[str, Path | None]
) -> rows.ModelRow:
    """A repeat may be listed before its original, or kept after the original has left."""
    original = model.repeats and (names.find("models", model.repeats) or model.repeats)
    if original == model.model:
        raise InputError(f"{paths['models']}: {model.model} cannot be a repeat of itself.")
    return dataclasses.replace(model, repeats=original)
