"""Where a study's ledger is: the file in its folder, or the database that it was moved to.

Any other ledger lacks answers that were paid for, so a moved study opens that database or nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from hypocast.errors import InputError
from hypocast.files.atomic import replacing
from hypocast.ledger.database import Database
from hypocast.ledger.layout import HISTORY
from hypocast.ledger.ledger import LEDGER_FILE, Ledger, connect_postgres
from hypocast.settings.study import Settings
from hypocast.study.folder import StudyFolder
from hypocast.study.servers import cluster_settings, database_url, place_of

IDENTITY_TABLE = "ledger_identity"
"""It is no part of the history, so that a database filled from a backup is another database."""


@dataclass(frozen=True)
class Move:
    identity: str
    rows: dict[str, int]
    """Of each of the ledger's tables, on the day of the move."""


_MOVE = TypeAdapter(Move)


def retired_file(folder: StudyFolder) -> Path:
    return folder.root / f"{LEDGER_FILE}.old"


def read_move(folder: StudyFolder) -> Move | None:
    try:
        return _MOVE.validate_json(_note(folder).read_bytes())
    except FileNotFoundError:
        return None
    except ValidationError:
        raise InputError(f"{_note(folder)} is damaged. Delete it. {_rejoin(folder)}") from None


def write_move(folder: StudyFolder, move: Move) -> None:
    with replacing(_note(folder)) as aside:
        aside.write_bytes(_MOVE.dump_json(move, indent=1))


def open_ledger(folder: StudyFolder, settings: Settings, secrets: Mapping[str, str]) -> Ledger:
    if not (move := read_move(folder)):
        refuse_lost_move(folder)
        if settings.cluster and not (folder.root / LEDGER_FILE).exists():
            raise InputError(
                f"study.yaml has a `cluster` section, and {folder.root} has no ledger. Run "
                "`hypocast cluster move` to start one in the database, or remove the section."
            )
        ledger = Ledger.open(folder.root)
        # Opening waits for a move that is under way.
        if not (move := read_move(folder)):
            return ledger
        ledger.close()
    return _open_moved(move, settings, secrets)


def refuse_lost_move(folder: StudyFolder) -> None:
    if retired_file(folder).exists() and not (folder.root / LEDGER_FILE).exists():
        raise InputError(
            f"The ledger was moved to a database, and {_note(folder)}, which says to which, is "
            f"gone. {_rejoin(folder)}"
        )


def identity_of(database: Database) -> str | None:
    if not database.has_table(IDENTITY_TABLE):
        return None
    return str(database.execute(f"SELECT id FROM {IDENTITY_TABLE}")[0][0])


def _open_moved(move: Move, settings: Settings, secrets: Mapping[str, str]) -> Ledger:
    if settings.cluster is None:
        raise InputError(
            "This study's ledger was moved to a database, and study.yaml has no `cluster` section. "
            "Put it back. To return to one machine, go on in a copy made by `hypocast backup`."
        )
    url = database_url(settings, secrets)
    database = connect_postgres(url)
    try:
        if fault := _fault(database, move):
            raise InputError(
                f"The database at {place_of(url)} {fault}, so stored answers would be paid for "
                f"again. Set {cluster_settings(settings).database_env} to the database that the "
                "study was moved to."
            )
        return Ledger(database)
    except BaseException:
        database.close()
        raise


def _fault(database: Database, move: Move) -> str | None:
    if (identity := identity_of(database)) != move.identity:
        return "holds another ledger than this study's" if identity else "holds no ledger"
    if any(table.last_seq(database) < move.rows.get(table.name, 0) for table in HISTORY):
        return "has lost part of this study's ledger"
    return None


def _note(folder: StudyFolder) -> Path:
    return folder.root / f"{LEDGER_FILE}.moved"


def _rejoin(folder: StudyFolder) -> str:
    return (
        f"Rename {retired_file(folder).name} to {LEDGER_FILE}, then at once run "
        "`hypocast cluster move` with the same database, which keeps all that it holds."
    )
