"""Lab results, corrections and digests, through the commands."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from hypocast.follow_up.webhook import notify
from tests.support.follow_up import day
from tests.support.in_process import fails, succeeds

pytestmark = pytest.mark.usefixtures("without_workers")
SIGNED = ("--by", "R. Lab", "--note", "No effect in 12 <b>old</b> mice [x](y).")


@pytest.fixture
def hook():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["content-length"]))
            server.posts += [json.loads(body)] * (server.status == 200)
            self.send_response(server.status)
            self.end_headers()

        def log_message(self, *parts):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posts, server.status = [], 200
        server.url = f"http://127.0.0.1:{server.server_port}/secret-token"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_a_negative_lab_result_counts_until_it_is_withdrawn(followed, apart):
    entry = apart[0]
    said = ("record", entry.hypothesis_id, "contradicts", *SIGNED)
    assert "unknown → contradicted" in succeeds(followed, *said)
    assert r"\<b\>old\</b\> mice \[x\](y)" in followed.digest()
    assert "says this already" in succeeds(followed, *said)
    (row,) = followed.sql("SELECT * FROM follow_up_records")
    assert (row["recorded_by"], row["day"]) == ("R. Lab", day(0))
    counts = (
        "SELECT sum(value) FROM follow_up_statistics WHERE metric = 'contradicted' AND analysis"
    )
    assert [followed.one(f"{counts} = '{a}'") for a in ("follow_up", "follow_up_blind")] == [1, 0]

    followed.record(apart[1], "supports", day=day(-1), run=False)
    followed.record(entry, "no_test", replaces=1)
    assert followed.status(entry)["state"] == "unknown"
    assert (followed.status(apart[1])["state"], followed.status(apart[1])["earlier"]) == (
        "unknown",
        ["lab-2"],
    )


def test_a_correction_replaces_the_finding_but_not_the_dates(followed, apart):
    wrong, missed, early = apart[:3]
    paper = followed.publish(wrong)
    unfound = followed.library.add("Other words", "It worked.", entered=day(3)).pmid
    old = followed.library.add("Older words", "It worked then.", entered=day(-3)).pmid
    followed.move_to(10)
    assert "unknown → supported" in succeeds(followed, "follow")
    calls = followed.calls()
    followed.record(wrong, "contradicts", paper=f"PMID: {paper}", run=False)
    followed.record(missed, "supports", paper=unfound, run=False)
    followed.record(early, "supports", paper="12345", run=False)
    followed.record(early, "supports", paper=old)
    states = [followed.status(each)["state"] for each in apart[:3]]
    assert states == ["contradicted", "supported", "unknown"]
    assert (followed.status(early)["earlier"], followed.status(early)["unsettled"]) == (
        [old],
        ["12345"],
    )
    assert followed.about("evidence", wrong, paper)[0]["finding"] == "supports"
    assert followed.calls() == calls


def test_a_mistaken_record_is_refused(followed, apart):
    name = apart[0].hypothesis_id
    assert name in fails(followed, "record", name[:-1], "supports", *SIGNED)
    for options, said in (
        (("--on", "2031-01-01"), "in the future"),
        (("--paper", "10.1/x"), "not a PMID"),
        (("--replaces", "7"), "no record 7"),
        (("--by", " "), "who made it"),
    ):
        assert said in fails(followed, "record", name, "supports", *SIGNED, *options)


def test_the_webhook_gets_each_digest_once_even_after_it_was_down(followed, apart, hook, caplog):
    followed.write(".env", f"HYPOCAST_WEBHOOK={hook.url}\n")
    hook.status = 500
    followed.publish(apart[0])
    with caplog.at_level("INFO"):
        checks = followed.follow(10)["current_status"].checks
    (warning,) = (check.message for check in checks if check.status == "warned")
    assert "HTTP 500" in warning
    assert "secret-token" not in warning + caplog.text
    hook.status = 200
    followed.record(apart[1], "supports", note="<!channel> look")
    (followed.root / "tables/current_status/study.parquet").unlink()
    followed.run("current_status")
    assert [post["title"][:21] for post in hook.posts] == [
        f"Follow-up round-0000{n}" for n in (1, 2)
    ]
    assert "1 supported" in hook.posts[0]["text"]
    assert "<" not in hook.posts[1]["text"]


def test_a_dead_webhook_is_said_and_not_raised(study, hook):
    study.edit(follow_up={"webhook": hook.url})
    hook.shutdown()
    hook.server_close()
    with study.open() as opened:
        assert "ConnectError" in notify(opened, "A run failed", "Why")
