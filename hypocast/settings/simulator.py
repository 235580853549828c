"""The `simulator` section."""

import datetime

from hypocast.settings.base import Day, Section


class SimulatorSettings(Section):
    """The world behind every `base_url: simulated`."""

    seed: int = 0
    """Another seed is another literature, with other answers."""
    date: Day = datetime.date(2026, 11, 1)
    """The simulated day on which the study begins."""
    papers_per_day: int = 6
    """How fast the invented literature grows."""
    url: str | None = None
    """The address of a `hypocast simulate` server to use instead of the embedded simulator."""
