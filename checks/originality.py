"""Checks on ratings of ideas and hypotheses."""

from typing import Any

from hypocast.pipeline.checking import Check, Finding, finding
from hypocast.pipeline.work import Made, Work
from hypocast.storage.schema import Table


def outside_raters(ratings: Table[Any], rated: Table[Any]) -> Check:
    """`rated` is the table whose rows the ratings are about."""
    (item,) = rated.key

    def run(work: Work, made: Made) -> Finding:
        vendors = {name: m.vendor.casefold() for name, m in work.study.models(work.cohort).items()}
        generators = {getattr(row, item): row.generator for row in work.read(rated)}
        # The statistics leave out such ratings of an imported study.
        asked = (row for row in made.rows(ratings) if not row.imported)
        pairs = {(row.judge, generators.get(getattr(row, item), "")) for row in asked}
        return finding(
            (
                f"{judge} rated {rated.name} of {generator}, and both are from {vendors[judge]}."
                for judge, generator in sorted(pairs)
                if vendors[judge] == vendors.get(generator)
            ),
            otherwise="No judge was asked to rate its own vendor's work.",
            status="warned" if work.study.allows_same_vendor(work.cohort) else "failed",
        )

    return Check(ratings, "outside_judges", "No judge rates its own vendor's work.", run)
