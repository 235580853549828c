"""The few figures that a command prints when it has the statistics."""

from collections.abc import Sequence

from dagster_project.cli.display import say, show_table
from hypocast.statistics.estimate import FEW_TASKS, Estimate

_EVIDENCE = {
    "new_tasks": "new tasks",
    "same_tasks_other_generator": "same tasks, other generator",
    "chosen_on_these_data": "chosen on these data",
}


def show_headline(estimates: Sequence[Estimate]) -> None:
    if any(each.simulated for each in estimates):
        say("SIMULATED: the papers or the models are invented. These are not findings.", "bold")
    main = {
        (each.analysis, each.subject, each.metric, each.generator, each.method): each
        for each in estimates
        if each.threshold == "main"
    }
    rows = []
    for key, rate in sorted(main.items()):
        if key[:3] == ("match_rate", "", "rate"):
            selected = main.get(("selection", "final", "ppv", *key[3:]))
            evidence = _EVIDENCE.get(selected.evidence or "") if selected else ""
            rows.append((rate.generator, rate.method, _cell(rate), _cell(selected), evidence))
    show_table(("Generator", "Method", "Matches among all", "Among selected", "Rule met"), rows)
    say("A match is at the main threshold. Brackets hold 95% intervals over tasks.")
    if any(
        0 < (each.n_tasks or 0) < FEW_TASKS for key, each in main.items() if key[0] == "match_rate"
    ):
        say(f"With fewer than {FEW_TASKS} tasks they may be far too narrow.")
    say()


def _cell(estimate: Estimate | None) -> str:
    if estimate is None:
        return ""
    if estimate.value is None:
        return "undefined"
    counts = f"{estimate.numerator or 0:.0f}/{estimate.denominator or 0:.0f}"
    if estimate.ci_low is None or estimate.ci_high is None:
        return f"{estimate.value:5.1%} {counts}"
    return (
        f"{estimate.value:5.1%} [{100 * estimate.ci_low:.0f}–{100 * estimate.ci_high:.0f}] {counts}"
    )
