import httpx2
import pytest

from hypocast.simulator.faults import Faults
from hypocast.simulator.server import running


def post(server, model="m"):
    body = {"model": model, "messages": [{"role": "user", "content": "Hello"}]}
    return httpx2.post(f"{server.url}/xai/v1/chat/completions", json=body, trust_env=False)


def test_the_failing_share_is_met_repeatably_and_a_retry_draws_anew():
    def draws(retry):
        return [Faults(failing=0.3).mishap(0, f"key {number}", retry) for number in range(2000)]

    first, second = draws(0), draws(1)
    assert first == draws(0)
    assert set(first) == {None, *Faults().mishaps}
    assert sum(map(bool, first)) / 2000 == pytest.approx(0.3, abs=0.03)
    twice = sum(bool(one and other) for one, other in zip(first, second, strict=True))
    assert twice / 2000 == pytest.approx(0.09, abs=0.02)


@pytest.mark.parametrize(
    ("mishap", "status", "header", "value"),
    [
        ("429", 429, "retry-after", "0.05"),
        ("5xx", 503, "content-type", "application/json"),
        ("html", 200, "content-type", "text/html"),
    ],
)
def test_mishaps_that_are_replies(mishap, status, header, value):
    with running(faults=Faults(failing=1, mishaps=(mishap,))) as server:
        response = post(server)
    assert (response.status_code, response.headers[header]) == (status, value)


@pytest.mark.parametrize("mishap", ["cut", "timeout"])
def test_mishaps_that_break_the_connection(mishap):
    with (
        running(faults=Faults(failing=1, mishaps=(mishap,), stall_s=0.01)) as server,
        pytest.raises(httpx2.TransportError),
    ):
        post(server)
    assert [served.status for served in server.log] == [None]


def test_faults_hit_only_whom_they_name_and_change_while_it_runs():
    with running(faults=Faults(down={"m", "pubmed"})) as server:
        assert (post(server).status_code, post(server, "other").status_code) == (503, 200)
        assert httpx2.get(f"{server.url}/pubmed/esearch.fcgi", trust_env=False).status_code == 503
        server.faults.down = set()
        server.faults.drifting = {"m": "m-next"}
        assert post(server).json()["model"] == "m-next"
        server.faults.spent_credit = {"xai"}
        assert post(server, "other").json()["error"]["type"] == "insufficient_quota"
