"""Who assesses papers for a hypothesis."""

from collections.abc import Sequence

from hypocast.errors import InputError
from hypocast.follow_up.tables import Entry
from hypocast.judging.majority import available_judges
from hypocast.settings.models import ModelSettings
from hypocast.settings.study import Settings


def model_line(name: str, model: ModelSettings | None) -> str:
    return f"{name} {model.vendor} {model.id} {model.cutoff or 'undated'}" if model else name


def choose_screener(settings: Settings) -> str:
    name = settings.roles.evidence_screener or settings.roles.leak_reviewer
    if name is None or settings.models[name].retired:
        raise InputError(
            "Follow-up needs a model to write criteria and screen papers. Name one that is not "
            "retired in `roles.evidence_screener`."
        )
    return name


def choose_judges(
    settings: Settings, vendor: str, seats: int, *, first: Sequence[str] = ()
) -> tuple[str, ...]:
    """One judge from each vendor but the generator's, beginning with `first`."""
    roles, judging = settings.roles, settings.judging
    listed = dict.fromkeys((*first, *(roles.evidence_judges or roles.judges)))
    judges = available_judges(
        vendor,
        [name for name in listed if not settings.models[name].retired],
        {name: model.vendor for name, model in settings.models.items()},
        seats,
        judging.allow_same_vendor,
    )
    if len(judges) < seats:
        raise InputError(
            f"Evidence on hypotheses from {vendor or 'a lab'} needs {seats} judges, each from "
            f"another vendor, and has {len(judges)}. Add some to `roles.evidence_judges`, lower "
            "`judging.deciding`, or set `judging.allow_same_vendor: true`."
        )
    return judges


def screener_now(settings: Settings, entry: Entry) -> str:
    return entry.screener if _serves(settings, entry, entry.screener) else choose_screener(settings)


def judges_now(settings: Settings, entry: Entry) -> tuple[str, ...]:
    """The registered judges. A period outlasts models, so a retired one's seat is filled."""
    serving = tuple(name for name in entry.judges if _serves(settings, entry, name))
    if serving == entry.judges:
        return serving
    lines = (line.split() for line in entry.models)
    vendor = next((line[1] for line in lines if line[0] == entry.generator and line[1:]), "")
    return choose_judges(settings, vendor, len(entry.judges), first=serving)


def changed_models(settings: Settings, entry: Entry, names: Sequence[str]) -> list[str]:
    """Those of `names` that are not the models which were registered to assess."""
    registered = {entry.screener, *entry.judges}
    return [name for name in names if not (name in registered and _serves(settings, entry, name))]


def _serves(settings: Settings, entry: Entry, name: str) -> bool:
    model = settings.models.get(name)
    if model is None or model.retired:
        return False
    return any(line.startswith(f"{name} {model.vendor} {model.id} ") for line in entry.models)
