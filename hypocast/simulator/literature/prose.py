"""Titles, abstracts, authors and measurements of invented papers."""

import random
from collections.abc import Sequence

from hypocast.simulator.biology import Mechanism, System
from hypocast.simulator.literature.statements import Effect, Finding, true_effect

_SYLLABLES = (
    "bal", "cor", "dru", "fen", "gal", "hov", "ist", "jor", "kel", "lun", "mer", "nov", "orl",
    "pel", "quin", "ros", "sul", "tav", "urm", "vey", "wil", "yar", "zel", "thi",
)  # fmt: skip
_ENDINGS = ("ek", "ani", "ow", "ard", "isk", "ume", "eth", "ova", "und", "ior")
_OPENINGS = (
    "Aging erodes the ability of {cells} to cope with everyday demands.",
    "The decline of {cells} is an early feature of aging in many vertebrates.",
    "Tissues depend on {cells} for their upkeep, and aging leaves these cells vulnerable.",
    "Frailty in late life has been traced in part to the aging of {cells}.",
    "Few cell types show the marks of aging as plainly as {cells}.",
)
_OBSERVATIONS = (
    "In old {organism}, these cells {decline} {condition}, whereas those of young adults do not.",
    "Longitudinal work in {organism} found that the cells {decline} {condition} from midlife on.",
    "When {organism} grow old, the cells {decline} {condition}, although they look normal at rest.",
)
_CONTEXTS = (
    "The defect persists in culture, which points to a cause within the cells themselves.",
    "Dietary restriction delays the change but does not prevent it.",
    "Both sexes are affected, and severity predicts later loss of function.",
    "Exposure to young plasma brings only a brief and partial recovery.",
    "Clearing senescent neighbours leaves the defect in place.",
    "The change precedes any visible pathology by several months.",
)
_METHODS = (
    "quantitative proteomics", "a pooled CRISPR screen", "intravital imaging", "lineage tracing",
    "isotope labelling", "single-nucleus sequencing", "ribosome profiling", "electron tomography",
)  # fmt: skip
_CLOSINGS = (
    "These results identify a reversible step in tissue aging and a possible point of treatment.",
    "The defect is therefore not fixed damage, and can be corrected late in life.",
    "Our work links a single molecular lesion to the loss of resilience in old age.",
)
_TITLES = (
    "{Change} of {target} impairs {process} in {cells} of old {organism}",
    "{target} controls {process} in aging {cells} of {organism}",
    "Age-related {change} of {target} disrupts {process} in {cells} of {organism}",
)
_READOUTS = (
    "grip strength", "median lifespan", "wound closure", "tissue fibrosis", "glucose tolerance",
    "DNA damage foci", "running endurance", "plasma interleukin-6", "bone density",
    "senescent cell burden", "spatial memory", "body weight",
)  # fmt: skip
_INTERVENTIONS = ("Deletion", "Overexpression", "Inhibition", "Activation", "Knockdown")
_EFFECTS = 6


def authors(rng: random.Random) -> tuple[str, ...]:
    def name(syllables: int) -> str:
        return ("".join(rng.choices(_SYLLABLES, k=syllables)) + rng.choice(_ENDINGS)).capitalize()

    return tuple(f"{name(3)}, {name(1)}" for _ in range(rng.randint(3, 7)))


def title(rng: random.Random, system: System, truth: Mechanism) -> str:
    return rng.choice(_TITLES).format(**vars(system), **vars(truth), Change=truth.change.title())


def working_title(system: System) -> str:
    """What the preprint was called before the reviewers had their say."""
    return f"A reversible lesion makes geriatric animals' cells {system.decline}"


def background(rng: random.Random, system: System) -> str:
    sentences = (rng.choice(_OPENINGS), rng.choice(_OBSERVATIONS), *rng.sample(_CONTEXTS, 2))
    return " ".join(sentences).format(**vars(system))


def leak(truth: Mechanism) -> str:
    return f"Pilot data already blame {truth.target}, acting through {truth.process}."


def results(rng: random.Random, system: System, truth: Mechanism) -> str:
    first, second = rng.sample(_METHODS, 2)
    cause, cure = ("Deleting", "restoring") if truth.change == "loss" else ("Raising", "lowering")
    return (
        f"{truth.finding} The lead came from {first} and was confirmed by {second}. {cause} "
        f"{truth.target} in young {system.organism} reproduced the defect within "
        f"{rng.randint(2, 9)} weeks, and {cure} it in old {system.cells} brought {truth.process} "
        f"back to {rng.randint(70, 96)}% of its youthful level. {rng.choice(_CLOSINGS)}"
    )


def atlas(rng: random.Random, system: System) -> tuple[str, str]:
    return (
        f"A single-cell atlas of {system.cells} in aging {system.organism} {system.condition}",
        f"{background(rng, system)} Here we present an atlas of {rng.randint(40, 900)},000 cells "
        f"sampled at {rng.randint(4, 9)} ages, profiled by {rng.choice(_METHODS)}. We describe "
        f"{rng.randint(8, 30)} cell states and the genes that mark them, and chart how their "
        "shares drift over the lifespan. No intervention was tested. The atlas can be browsed "
        "online and is offered as a resource for future work on the causes of decline.",
    )


def review(rng: random.Random, system: System) -> tuple[str, str]:
    return (
        f"Why {system.phenomenon}: a review",
        f"{background(rng, system)} This review gathers {rng.randint(60, 240)} studies of the "
        "problem and weighs the explanations that they offer. We compare the evidence from "
        f"{' and '.join(rng.sample(_METHODS, 2))}, point out where reports disagree, and list the "
        "experiments that could settle each dispute. We close with the prospects for treatment.",
    )


def neighbouring_work(system: System, truth: Mechanism) -> tuple[str, str]:
    """A laboratory's earlier report, which may or may not have grown into its paper."""
    return (
        f"A screen for regulators of {truth.process} in aging {system.cells}",
        f"Aging {system.cells} of {system.organism} {system.decline} {system.condition}. We "
        f"screened candidate genes for control of {truth.process} in young and old "
        f"{system.organism}. Several hits, {truth.target} among them, shifted with age. Whether "
        "any of them causes the defect awaits experiments in living animals.",
    )


def report_of_tests(
    rng: random.Random, system: System, findings: Sequence[Finding]
) -> tuple[str, str]:
    return (
        f"Testing {', '.join(each.mechanism.target for each in findings)} in {system.cells} of "
        f"old {system.organism}",
        f"{rng.choice(_OPENINGS).format(**vars(system))} Several explanations have been offered "
        f"for the observation that {system.phenomenon}. We put them to a direct test, correcting "
        f"each candidate in groups of {rng.randint(8, 24)} animals and following the outcome by "
        f"{rng.choice(_METHODS)}. {' '.join(each.sentence for each in findings)} Investigators "
        "were blind to treatment throughout.",
    )


def effects(rng: random.Random, system: System, truth: Mechanism) -> tuple[Effect, ...]:
    return tuple(
        true_effect(
            f"{rng.choice(_INTERVENTIONS)} of {truth.target}", readout, f"old {system.organism}"
        )
        for readout in rng.sample(_READOUTS, _EFFECTS)
    )
