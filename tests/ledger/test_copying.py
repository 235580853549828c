import asyncio
import threading

import pytest

from hypocast.errors import InputError
from hypocast.ledger.fetches import Fetched
from hypocast.ledger.ledger import LEDGER_FILE, Ledger, copy_ledger
from tests.ledger.examples import store


def test_a_backup_is_one_file_with_the_whole_history(ledger, tmp_path):
    async def send():
        return Fetched(200, b"\0\xff")

    call = store(ledger, "k", status="tool_use")
    coin = ledger.records.once("coin", "autumn", "h1", {"heads": True})
    asyncio.run(ledger.fetches.once("f", service="pubmed", request="q", send=send))
    rows = ledger.backup(tmp_path / "copy" / LEDGER_FILE)
    assert rows == {"records": 1, "calls": 1, "quarantine": 1, "fetches": 1}
    assert [path.name for path in (tmp_path / "copy").iterdir()] == [LEDGER_FILE]
    with Ledger.open(tmp_path / "copy") as copy:
        assert copy.calls.get("k") == call
        assert copy.calls.marks() == ledger.calls.marks()
        assert copy.records.list("coin") == [coin]
        assert copy.fetches.get("f").body == b"\0\xff"


def test_a_backup_during_writing_shows_one_moment(ledger, connect, tmp_path):
    writer, stop, begun = connect(), threading.Event(), threading.Event()

    def write():
        while not stop.wait(0.002):
            store(writer, f"k{writer.calls.count()}", status="tool_use")
            begun.set()

    thread = threading.Thread(target=write)
    thread.start()
    try:
        assert begun.wait(30)
        copies = [ledger.backup(tmp_path / f"{number}.sqlite") for number in range(5)]
    finally:
        stop.set()
        thread.join()
    assert all(rows["calls"] == rows["quarantine"] > 0 for rows in copies)


def test_a_copy_can_be_brought_up_to_date(ledger, tmp_path):
    with Ledger.open(tmp_path / "source") as source:
        for key in "ab":
            store(source, key)
            copy_ledger(source, ledger)
        assert list(ledger.calls.rows()) == list(source.calls.rows())


def test_two_histories_are_never_mixed(ledger, tmp_path):
    store(ledger, "theirs")
    with Ledger.open(tmp_path / "source") as source:
        source.records.append("note", "", {})
        store(source, "ours")
        with pytest.raises(InputError, match="another history"):
            copy_ledger(source, ledger)
    assert ledger.records.list("note") == []


def test_a_backup_cannot_replace_the_ledger(tmp_path):
    with Ledger.open(tmp_path) as ledger, pytest.raises(InputError, match="the ledger itself"):
        ledger.backup(tmp_path / LEDGER_FILE)
