"""A run in a process of its own, for tests to race, interrupt and kill."""

import json
import sys
from pathlib import Path

from hypocast.ledger.ledger import Ledger
from tests.models.examples import ask_all, entry, questions, study

CONCURRENCY = 4


def main(folder, ledger_url, simulator_url, count):
    settings = study(entry(concurrency=CONCURRENCY), simulator={"url": simulator_url})
    with Ledger.open(Path(folder), ledger_url) as ledger:
        answers, caller = ask_all(settings, ledger, questions(int(count)))
    loaded = sorted({"openai", "anthropic", "httpx2", "aiohttp"} & sys.modules.keys())
    keys = [answer.call_key for answer in answers]
    print(json.dumps({"keys": keys, "new_calls": caller.new_calls, "loaded": loaded}))


if __name__ == "__main__":
    main(*sys.argv[1:])
