"""What every piece of science needs in order to put a question."""

from dataclasses import dataclass

from hypocast.models.questions import Asker
from hypocast.prompts.library import Prompts
from hypocast.settings.study import Settings


@dataclass(frozen=True)
class Asking:
    asker: Asker
    prompts: Prompts
    settings: Settings
    cohort: str


def filler(*subject: object, words: int) -> str:
    """Text of about the usual length, different for each subject, that `plan` counts calls with."""
    return f"Not yet written: {' '.join(map(str, subject))}." + " unknown" * words
