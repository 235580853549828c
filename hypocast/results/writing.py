"""Writing a results folder, and tables in its format."""

from collections.abc import Iterable
from pathlib import Path

from ruamel.yaml import YAML

from hypocast.files.atomic import replacing
from hypocast.files.spreadsheets import write_csv
from hypocast.results.cells import cell_text
from hypocast.results.contents import DESIGN_FILE, FILES, Results
from hypocast.storage.schema import Row, Table


def write_results(results: Results, folder: Path) -> list[Path]:
    """Write the files that have rows, and return their paths. The same results give the same bytes.

    An earlier file of the folder that now has no rows is removed, lest it pass as part of these.
    """
    written = [folder / DESIGN_FILE]
    yaml = YAML(typ="safe", pure=True)
    yaml.default_flow_style = None
    yaml.representer.sort_base_mapping_type_on_output = False
    with replacing(written[0]) as temporary:
        yaml.dump(results.design.model_dump(mode="json", exclude_none=True), temporary)
    for table in FILES:
        path = folder / f"{table.name}.csv"
        if rows := results.rows_of(table):
            write_rows(table, rows, path)
            written.append(path)
        else:
            path.unlink(missing_ok=True)
    return written


def write_rows(table: Table[Row], rows: Iterable[Row], path: Path) -> None:
    """One CSV file with all of the table's columns, in the order of its key."""
    names = [column.name for column in table.columns]
    ordered = sorted(rows, key=table.key_of)
    write_csv(path, names, ([cell_text(getattr(row, name)) for name in names] for row in ordered))
