"""Roles that one model or vendor holds together, where shared taste could pass for foresight."""

from collections.abc import Iterator, Mapping, Sequence

from hypocast.study.cohorts import Cohort
from hypocast.study.roles import members
from hypocast.study.study import Study


def role_overlaps(study: Study, cohort: Cohort) -> list[str]:
    """One sentence for each."""
    vendors = {name: model.vendor.casefold() for name, model in study.models(cohort).items()}
    writer = study.settings.roles.task_writer
    holders = {
        "judge": members(study, cohort, "judge"),
        "predictor": members(study, cohort, "predictor"),
        "task writer": (writer,) if writer and cohort.origin == "papers" else (),
        "generator": members(study, cohort, "generator"),
    }
    return [
        sentence
        for roles in (("judge", "predictor"), ("task writer", "generator"))
        for sentence in shared_roles(roles, holders, vendors)
    ]


def shared_roles(
    roles: tuple[str, str], holders: Mapping[str, Sequence[str]], vendors: Mapping[str, str]
) -> Iterator[str]:
    for vendor in sorted(set(vendors.values())):
        first, second = ([m for m in holders[role] if vendors[m] == vendor] for role in roles)
        for model in sorted(set(first) & set(second)):
            yield f"{model} is both {roles[0]} and {roles[1]}."
        if first and second and len({*first, *second}) > 1:
            yield (
                f"Vendor {vendor} is both {roles[0]} ({', '.join(first)}) and {roles[1]} "
                f"({', '.join(second)})."
            )
