"""A rule is frozen, with its time and the data seen by then, before its first forecast is asked."""

from hypocast.digests import digest
from hypocast.errors import InputError
from hypocast.forecasting.predictions import template
from hypocast.results.design import FrozenRule
from hypocast.selection.exposure import as_chosen_on, exposures, under_present_names
from hypocast.settings.protocol import ChosenOn, RuleSettings
from hypocast.study.cohorts import Cohort
from hypocast.study.study import Study

_RULE, _RULE_NAME = "rule", "rule_name"


def declared_rules(study: Study, cohort: Cohort) -> dict[str, RuleSettings]:
    """The cohort's rules by name, the main one first. Nothing is written."""
    design = cohort.imported_design
    rules: dict[str, RuleSettings] = dict(design.named_rules) if design else {}
    if cohort.sealed:
        return rules
    brought = [rule_logic(rule) for rule in rules.values()]
    for name, own in _study_rules(study).items():
        if rule_logic(own) not in brought:
            rules[f"{name}-here" if name in rules else name] = own
    # A lab's list is asked gate first, which buys only the main rule's forecasts.
    return dict(list(rules.items())[:1]) if cohort.origin == "shortlist" else rules


def rule_identities(study: Study, cohort: Cohort) -> list[object]:
    """For fingerprints: the same before and after the rules are frozen."""
    rules = declared_rules(study, cohort)
    return [(name, _instrument(study, rule), rule.chosen_on) for name, rule in rules.items()]


def frozen_rules(study: Study, cohort: Cohort) -> dict[str, FrozenRule]:
    """The same rules with their provenance, freezing any that is new."""
    return {
        name: _brought(cohort, name, rule)
        if isinstance(rule, FrozenRule)
        else _doubted(cohort, _freeze(study, cohort, name, rule))
        for name, rule in declared_rules(study, cohort).items()
    }


def _former_name(cohort: Cohort) -> str:
    return (cohort.imported_design.cohort if cohort.imported_design else cohort.name).casefold()


def _brought(cohort: Cohort, name: str, rule: FrozenRule) -> FrozenRule:
    """The data that chose an imported rule are the same data under the cohort's new name."""
    former, here = _former_name(cohort), {"cohort": cohort.name}
    chosen_on = rule.chosen_on and tuple(
        data.model_copy(update=here) if data.cohort.casefold() == former else data
        for data in rule.chosen_on
    )
    if chosen_on and not former:
        chosen_on += (ChosenOn(cohort=cohort.name),)
    return rule.model_copy(update={"name": name, "chosen_on": chosen_on})


def _doubted(cohort: Cohort, rule: FrozenRule) -> FrozenRule:
    """A rule chosen on a cohort of the name that this one once had may have been chosen on it."""
    former = _former_name(cohort)
    named = {data.cohort.casefold() for data in rule.chosen_on or ()}
    if former == cohort.name.casefold() or former not in named:
        return rule
    chosen_on = (*(rule.chosen_on or ()), ChosenOn(cohort=cohort.name))
    return rule.model_copy(update={"chosen_on": chosen_on})


def _study_rules(study: Study) -> dict[str, RuleSettings]:
    main = study.settings.selection
    first = {main.name or _default_name(study, main): main} if main else {}
    return first | study.settings.rules


def rule_logic(rule: RuleSettings) -> object:
    return (rule.gate, sorted(rule.panel), rule.votes or len(rule.panel))


def _content(study: Study, rule: RuleSettings) -> str:
    """Another model behind the same entry makes another rule."""
    models = study.settings.models
    members = sorted({*rule.panel, rule.gate or ""} & models.keys())
    return digest(rule_logic(rule), [models[member].id for member in members])


def _default_name(study: Study, rule: RuleSettings) -> str:
    return f"rule-{_content(study, rule)[:6]}"


def _instrument(study: Study, rule: RuleSettings) -> str:
    """How the members are asked. Changing that after seeing results is choosing again."""
    settings = study.settings
    efforts = {
        name: settings.models[name].effort
        for name in (*rule.panel, rule.gate)
        if name in settings.models
    }
    wording = study.prompts.wording(template("short"))
    return digest(
        _content(study, rule), efforts, settings.forecasts.effort, settings.forecasts.seed, wording
    )


def _freeze(study: Study, cohort: Cohort, name: str, rule: RuleSettings) -> FrozenRule:
    content, key = _content(study, rule), _instrument(study, rule)
    refuse_unknown_origins(study)
    if study.records.once(_RULE_NAME, "", name, {"content": content}).body["content"] != content:
        raise InputError(
            f"The rule `{name}` was frozen with another gate, panel or model. A changed rule is a "
            "new rule: give it a new name, and keep the old one under `rules` to compare them."
        )
    imported = [
        ChosenOn(cohort=each.name, generators=each.supplied_by("generator")).model_dump()
        for each in study.cohorts.values()
        if each.origin == "import"
    ]
    body = {"rule": rule.model_dump(mode="json"), "imported": imported}
    record = study.records.once(_RULE, content, key, body)
    is_retuned = study.records.list(_RULE, content)[0].key != key
    chosen_on = list(rule.chosen_on or ())
    if rule.chosen_on is None or is_retuned:
        chosen_on += as_chosen_on(exposures(study, before=record.seq))
        chosen_on += map(ChosenOn.model_validate, record.body["imported"])
    return FrozenRule(
        name=name,
        gate=rule.gate,
        panel=rule.panel,
        votes=rule.votes,
        frozen_at=record.recorded_at,
        chosen_on=(*chosen_on, *under_present_names(study, cohort, chosen_on)),
    )


def refuse_unknown_origins(study: Study) -> None:
    """A misspelt `chosen_on` would pass the rule's own data off as new tasks."""
    named = {
        data.cohort: name
        for name, rule in _study_rules(study).items()
        for data in rule.chosen_on or ()
        if not data.elsewhere
    }
    known = {
        name for cohort in study.cohorts.values() for name in (cohort.name, _former_name(cohort))
    }
    if unknown := named.keys() - known:
        unknown -= {each.cohort for each in exposures(study)}
    for cohort in sorted(unknown):
        raise InputError(
            f"The rule `{named[cohort]}` is `chosen_on` {cohort}, which is no cohort here. "
            "If you renamed that cohort, use its new name. If its papers are in none of your "
            "cohorts, add `elsewhere: true` beside it."
        )
