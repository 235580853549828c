"""Mistakes that span sections of `study.yaml`, found before any call is made."""

import re
from collections.abc import Iterator, Sequence

from hypocast.errors import InputError
from hypocast.generation.schemes import load_scheme, scheme_names
from hypocast.judging.majority import deciding_judges
from hypocast.originality.keywords import default_keywords
from hypocast.prompts.library import Prompts
from hypocast.settings.loading import Mistake, Place, nearest
from hypocast.settings.study import Settings
from hypocast.study.folder import StudyFolder


def review_settings(settings: Settings, folder: StudyFolder) -> list[Mistake]:
    if unknown := list(_unknown_models(settings)):
        return unknown
    return [
        *_cohorts(settings),
        *_names_that_differ_only_in_case(settings),
        *_cutoffs(settings),
        *_twins(settings),
        *_judges(settings),
        *_methods(settings, Prompts(folder.prompts, settings.literature.field)),
        *_forecasts(settings),
        *_rules(settings),
        *_claims(settings),
        *_originality(settings),
    ]


def _strangers(place: Place, names: Sequence[str], known: Sequence[str], of: str) -> list[Mistake]:
    return [
        Mistake((*place, index), f"`{name}` is not in `{of}`. {nearest(name, known)}")
        for index, name in enumerate(names)
        if name not in known
    ]


def _unknown_models(settings: Settings) -> Iterator[Mistake]:
    for role, holders in settings.roles:
        names = [holders] if isinstance(holders, str) else list(holders or ())
        yield from _strangers(("roles", role), names, list(settings.models), "models")
        if twice := {name for name in names if names.count(name) > 1}:
            yield Mistake(
                ("roles", role),
                f"`{min(twice)}` is named twice. For an independent second opinion, add an entry "
                f"with `repeats: {min(twice)}` to `models`.",
            )


def _cohorts(settings: Settings) -> Iterator[Mistake]:
    for name, cohort in settings.cohorts.items():
        place = ("cohorts", name)
        if cohort.edits and re.fullmatch(r"\d{4}-\d\d", name):
            continue
        if cohort.boundary is None:
            yield Mistake(place, "give a `boundary`: the day after which every task became public.")
        if cohort.papers and cohort.tasks_file:
            yield Mistake(place, "give `papers` or `tasks_file`, not both.")
        if not (cohort.window or cohort.papers or cohort.tasks_file):
            yield Mistake(place, "give a `window` to search, saved `papers`, or a `tasks_file`.")
        if cohort.window and cohort.boundary and cohort.window.end <= cohort.boundary:
            yield Mistake((*place, "boundary"), "the window ends before it, so no paper can enter.")
    from_papers = settings.monthly or any(not c.tasks_file for c in settings.cohorts.values())
    if from_papers and not settings.roles.task_writer:
        yield Mistake(("roles",), "name a `task_writer` to turn papers into tasks.")
    if (settings.cohorts or settings.monthly) and not settings.roles.leak_reviewer:
        yield Mistake(("roles",), "name a `leak_reviewer` to check the tasks.")


def _names_that_differ_only_in_case(settings: Settings) -> Iterator[Mistake]:
    """Names become file names, and some file systems would take two such files for one."""
    for section, names in (("models", settings.models), ("cohorts", settings.cohorts)):
        seen: dict[str, str] = {}
        for name in names:
            if (first := seen.setdefault(name.casefold(), name)) != name:
                yield Mistake((section, name), f"this differs from `{first}` only in case.")


def _cutoffs(settings: Settings) -> Iterator[Mistake]:
    for name in dict.fromkeys((*settings.roles.generators, *settings.roles.predictors)):
        if settings.models[name].cutoff is None:
            yield Mistake(
                ("models", name),
                "a generator or predictor needs a `cutoff`, the end of its training data, such as "
                "`cutoff: 2026-06`. Without it no task is known to be new to the model.",
            )


def _twins(settings: Settings) -> Iterator[Mistake]:
    """Two equal entries would share stored answers, and one opinion would count twice."""
    for role in ("generators", "judges", "predictors", "evidence_judges"):
        seen: dict[object, str] = {}
        for name in getattr(settings.roles, role):
            model = settings.models[name]
            identity = (model.vendor, model.id, model.effort, model.max_tokens)
            if not model.repeats and (first := seen.setdefault(identity, name)) != name:
                yield Mistake(
                    ("models", name),
                    f"this is the same model as `{first}` in the same role. Add `repeats: {first}` "
                    "to ask it independently.",
                )


def _judges(settings: Settings) -> Iterator[Mistake]:
    judging, vendors = settings.judging, {n: m.vendor for n, m in settings.models.items()}
    panels: dict[Place, Sequence[str]] = {("roles", "judges"): settings.roles.judges}
    for version, judges in judging.versions.items():
        place = ("judging", "versions", version)
        if version == "original":
            yield Mistake(place, "`original` names the first panel. Choose another name.")
        elif strangers := _strangers(place, judges, settings.roles.judges, "roles.judges"):
            yield from strangers
        else:
            panels[place] = judges
    if not (settings.cohorts or settings.monthly or settings.roles.judges):
        return
    for panel_place, panel in panels.items():
        for vendor in sorted({vendors[name] for name in settings.roles.generators}):
            try:
                deciding_judges(vendor, panel, vendors, judging.deciding, judging.allow_same_vendor)
            except InputError as error:
                yield Mistake(panel_place, str(error))


def _methods(settings: Settings, prompts: Prompts) -> Iterator[Mistake]:
    known = scheme_names(prompts)
    for index, method in enumerate(settings.methods):
        if method not in known:
            yield Mistake(
                ("methods", index), f"there is no scheme `{method}`. {nearest(method, known)}"
            )
        elif method in settings.methods[:index]:
            yield Mistake(("methods", index), f"`{method}` is named twice.")
        else:
            load_scheme(prompts, method)


def _forecasts(settings: Settings) -> Iterator[Mistake]:
    roles = settings.roles
    for index, request in enumerate(settings.forecasts.ask):
        generators = () if request.generators == "own" else request.generators
        for key, names, known, of in (
            ("predictors", request.predictors, roles.predictors, "roles.predictors"),
            ("generators", generators, roles.generators, "roles.generators"),
            ("methods", request.methods, settings.methods, "methods"),
        ):
            yield from _strangers(("forecasts", "ask", index, key), names or (), known, of)


def _claims(settings: Settings) -> Iterator[Mistake]:
    roles = settings.roles
    if settings.claims and not (roles.claim_writer or roles.task_writer):
        yield Mistake(("claims",), "name a `claim_writer` in `roles` to write the claims.")


def _originality(settings: Settings) -> Iterator[Mistake]:
    if (section := settings.originality) is None:
        return
    for key, names, known, of in (
        ("generators", section.generators, settings.roles.generators, "roles.generators"),
        ("methods", section.methods, settings.methods, "methods"),
        ("hypothesis_methods", section.hypothesis_methods, settings.methods, "methods"),
    ):
        yield from _strangers(("originality", key), names or (), known, of)
    if (section.judges or 0) > (deciding := settings.judging.deciding):
        yield Mistake(("originality", "judges"), f"a generator has {deciding} deciding judges.")
    if not section.keywords_file and section.keywords > (most := len(default_keywords())):
        yield Mistake(
            ("originality", "keywords"), f"{most} are built in. For more, give a `keywords_file`."
        )


def _rules(settings: Settings) -> Iterator[Mistake]:
    rules = {("rules", name): rule for name, rule in settings.rules.items()}
    main = {("selection",): settings.selection} if settings.selection else {}
    predictors = settings.roles.predictors
    asked = {
        name
        for request in settings.forecasts.ask
        if request.prompt == "short"
        for name in request.predictors or predictors
    }
    for place, rule in [*main.items(), *rules.items()]:
        for key, names in (("gate", [rule.gate] if rule.gate else []), ("panel", list(rule.panel))):
            yield from _strangers((*place, key), names, predictors, "roles.predictors")
            for name in set(names) & set(predictors) - asked:
                yield Mistake(
                    (*place, key), f"`forecasts.ask` never puts the `short` prompt to `{name}`."
                )
    if settings.selection and settings.selection.name in settings.rules:
        yield Mistake(("selection", "name"), "`rules` has a rule of the same name.")
