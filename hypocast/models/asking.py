"""What every piece of science needs in order to put a question."""

from dataclasses import dataclass

from hypocast.digests import digest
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
    # A digest, since a paper's id in the text would be taken for a leak.
    return f"Not yet written: {digest(*subject)[:16]}." + " unknown" * words
