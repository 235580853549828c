"""The table against the definitions written out as plain loops, on a cohort full of mishaps."""

from collections import defaultdict
from dataclasses import replace
from statistics import mean

import pytest
from scipy import stats
from sklearn.metrics import brier_score_loss, roc_auc_score
from statsmodels.stats.multitest import multipletests

from tests.support.full_results import (
    GENERATORS,
    JUDGES,
    PREDICTORS,
    RULE,
    VENDORS,
    full_results,
    table_of,
)

TASKS = 40
LEAST = {"main": 3, "strict": 4}


class Plain:
    def __init__(self, results):
        self.results, self.table = results, table_of(results)
        self.sets = defaultdict(list)
        for row in results.hypotheses:
            self.sets[row.generator, row.method, row.task_id].append(row.hypothesis_id)
        self.generator = {row.hypothesis_id: row.generator for row in results.hypotheses}
        self.score = {(row.hypothesis_id, row.judge): row.score for row in results.verdicts}
        self.forecast = {(r.hypothesis_id, r.predictor, r.prompt): r for r in results.predictions}
        self.coin = {row.item_id: row.answer == "yes" for row in results.random_control}
        self.hint = {row.task_id: row.hint for row in results.tasks}

    def scores(self, id_, without=None):
        own = VENDORS[self.generator[id_]]
        return [self.score[id_, j] for j in JUDGES if VENDORS[j] != own and j != without]

    def match(self, id_, least=3, missing=0, without=None):
        return sum((missing if s is None else s) >= least for s in self.scores(id_, without)) >= 2

    def hits(self, generator, method, task, **how):
        return sum(self.match(id_, **how) for id_ in self.sets.get((generator, method, task), ()))

    def answered(self, generator, predictors, method="single", prompt="short", hints=(0, 1, 2)):
        return [
            id_
            for (owner, scheme, task), ids in self.sets.items()
            if (owner, scheme) == (generator, method) and self.hint[task] in hints
            if all((each, name, prompt) in self.forecast for each in ids for name in predictors)
            for id_ in ids
        ]

    def yes(self, ids, predictors):
        return [
            id_
            for id_ in ids
            if all(self.forecast[id_, name, "short"].answer == "yes" for name in predictors)
        ]

    def share(self, ids, **how):
        return sum(self.match(id_, **how) for id_ in ids), len(ids)

    def counts(self, key):
        return self.table[key].numerator, self.table[key].denominator


@pytest.fixture(scope="module")
def plain():
    return Plain(full_results(TASKS, mishaps=0.08))


@pytest.mark.parametrize("threshold", LEAST)
@pytest.mark.parametrize("generator", GENERATORS)
def test_match_rate_divides_by_all_that_was_asked(plain, generator, threshold):
    for metric, missing in (("rate", 0), ("rate_undecided_as_match", 5)):
        how = {"least": LEAST[threshold], "missing": missing}
        hits = sum(plain.hits(generator, "omega", task, **how) for task in plain.hint)
        assert plain.counts(f"match_rate/{generator}/omega//{threshold}/{metric}") == (hits, 200)


@pytest.mark.parametrize("threshold", LEAST)
@pytest.mark.parametrize("generator", GENERATORS)
def test_stages_and_their_cost(plain, generator, threshold):
    pool = plain.answered(generator, RULE.panel)
    gate, final = plain.yes(pool, [RULE.gate]), plain.yes(pool, RULE.panel)
    lists = {"pool": pool, "gate": gate, "final": final}
    lists["random_control"] = [id_ for id_ in pool if plain.coin[id_]]
    found = {stage: plain.share(ids, least=LEAST[threshold]) for stage, ids in lists.items()}
    matches = found["pool"][0]
    for stage, (hits, size) in found.items():
        at = f"selection/{generator}/single/{stage}/{threshold}"
        assert plain.counts(f"{at}/ppv") == (hits, size)
        assert plain.counts(f"{at}/sensitivity") == (hits, matches)
        enrichment = plain.table[f"{at}/enrichment"].value
        assert enrichment == pytest.approx(hits / size * len(pool) / matches)
    lost = plain.counts(f"selection/{generator}/single/final/{threshold}/matches_lost")
    assert lost == (found["gate"][0] - found["final"][0], matches)
    cost = plain.table[f"sequential_cost/{generator}/single/final//predictions"]
    assert cost.value == len(pool) + 3 * len(gate)


@pytest.mark.parametrize("generator", GENERATORS)
def test_robustness_checks(plain, generator):
    pool = plain.answered(generator, RULE.panel)
    outsiders = [name for name in RULE.panel if VENDORS[name] != VENDORS[generator]]
    low = plain.answered(generator, RULE.panel, hints=(0, 1))
    judge = "fir" if generator == "birch" else "gum"
    for analysis, subject, expected in [
        ("without_own_vendor", "final", plain.share(plain.yes(pool, outsiders))),
        ("low_hint", "final", plain.share(plain.yes(low, RULE.panel))),
        ("without_judge", judge, plain.share(plain.yes(pool, RULE.panel), without=judge)),
    ]:
        key = f"selection_{analysis}/{generator}/single/{subject}/main/ppv"
        assert plain.counts(key) == expected


def test_a_predictor_alone_loses_only_its_own_gaps(plain):
    answered = plain.answered("birch", ["elm"])
    assert len(answered) > len(plain.answered("birch", RULE.panel))
    said_yes = plain.yes(answered, ["elm"])
    hits, noes = plain.share(set(answered) - set(said_yes))
    assert plain.counts("predictor_short/birch/single/elm/main/ppv") == plain.share(said_yes)
    assert plain.counts("predictor_short/birch/single/elm/main/npv") == (noes - hits, noes)


def test_probabilities_leave_out_not_enough_data(plain):
    answered = plain.answered("birch", ["alder"], prompt="detailed")
    stated = {id_: plain.forecast[id_, "alder", "detailed"].probability for id_ in answered}
    truth, scores = zip(
        *((plain.match(i), p) for i, p in stated.items() if p is not None), strict=True
    )
    assert len(scores) < len(answered)
    at = "predictor_detailed/birch/single/alder/main"
    assert plain.table[f"{at}/auc"].value == pytest.approx(roc_auc_score(truth, scores))
    assert plain.table[f"{at}/brier"].value == pytest.approx(brier_score_loss(truth, scores))
    band = [id_ for id_, p in stated.items() if p in (0.6, 0.7)]
    key = "calibration_detailed/birch/single/alder:0.6-0.8/main/observed"
    assert plain.counts(key) == plain.share(band)


def test_top_k_takes_the_rules_length_on_common_sets(plain):
    common = set(plain.answered("birch", RULE.panel))
    common &= set(plain.answered("birch", ["alder"], prompt="detailed"))
    stated = {id_: plain.forecast[id_, "alder", "detailed"].probability for id_ in common}
    rank = {id_: -1 if p is None else p for id_, p in stated.items()}
    length = len(plain.yes(common, RULE.panel))
    last = sorted(rank.values())[-length]
    hits, above = plain.share([id_ for id_ in common if rank[id_] > last])
    tied_hits, tied = plain.share([id_ for id_ in common if rank[id_] == last])
    expected = (hits + (length - above) * tied_hits / tied, length)
    assert plain.counts("top_k/birch/single/alder/main/ppv") == pytest.approx(expected)


def test_methods_are_paired_and_adjusted_over_twelve(plain):
    family = [
        row
        for key, row in plain.table.items()
        if key.startswith("method_difference/") and key.endswith("/main/difference")
    ]
    assert len(family) == 12
    adjusted = multipletests([row.p_value for row in family], method="holm")[1]
    assert [row.p_holm for row in family] == pytest.approx(adjusted)
    gains = {
        t: plain.hits("alder", "omega", t) - plain.hits("alder", "single", t) for t in plain.hint
    }
    at = "alder/omega/single/main"
    difference = plain.table[f"method_difference/{at}/difference"].value
    assert difference == pytest.approx(mean(gains.values()) / 5)
    assert plain.table[f"method_difference/{at}/tasks_won"].value == sum(
        g > 0 for g in gains.values()
    )
    for row in plain.results.sets:
        concerned = row.generator == "alder" and row.method != "multistep"
        if concerned and (row.interrupted or row.status == "refused"):
            gains.pop(row.task_id, None)
    clean = plain.table[f"method_difference_clean/{at}/difference"]
    assert (clean.value, clean.n_tasks) == pytest.approx((mean(gains.values()) / 5, len(gains)))


def test_hint_correlation(plain):
    rates = [sum(plain.hits(g, "single", task) for g in GENERATORS) for task in plain.hint]
    expected = stats.spearmanr(list(plain.hint.values()), rates)
    found = plain.table["hint_correlation//single//main/spearman"]
    assert found.value == pytest.approx(expected.statistic)
    assert found.p_value == pytest.approx(expected.pvalue, abs=0.05)


def test_outcomes_that_one_vote_would_flip(plain):
    complete = [plain.scores(id_) for id_ in plain.generator if None not in plain.scores(id_)]
    split = sum(min(scores) < 3 <= max(scores) for scores in complete)
    assert plain.counts("judge_agreement///deciding/main/one_vote_flips") == (split, len(complete))


def test_the_corpus_asks_those_who_neither_generated_nor_judged(plain):
    agreed = []
    for generator, method in {key[:2] for key in plain.sets}:
        panel = set(PREDICTORS) - {generator, *JUDGES}
        agreed += plain.yes(plain.answered(generator, panel, method), panel)
    assert plain.counts("corpus///unanimous/main/ppv") == plain.share(agreed)


def test_selected_against_rejected_of_the_same_tasks(plain):
    final = set(plain.yes(plain.answered("birch", RULE.panel), RULE.panel))
    sets = [set(ids) for ids in plain.sets.values() if final & set(ids)]
    (hits, size), (missed, others) = plain.share(final), plain.share(set().union(*sets) - final)
    odds = stats.contingency.odds_ratio(
        [[hits, size - hits], [missed, others - missed]], kind="sample"
    )
    at = "selected_vs_rejected/birch/single/final"
    assert plain.table[f"{at}/main/odds_ratio"].value == pytest.approx(odds.statistic)
    clarity = defaultdict(float)
    for row in plain.results.hypothesis_ratings:
        clarity[row.hypothesis_id] += row.clarity / 2
    gains = [
        mean(map(clarity.get, ids & final)) - mean(map(clarity.get, ids - final))
        for ids in sets
        if ids - final
    ]
    assert plain.table[f"{at}//clarity_difference"].value == pytest.approx(mean(gains))


def test_claims_with_a_gap_leave_every_combination(plain):
    answers = defaultdict(list)
    for row in plain.results.claim_predictions:
        answers[row.claim_id].append(row.answer)
    said = {id_: given.count("yes") >= 3 for id_, given in answers.items() if None not in given}
    true = [yes for id_, yes in said.items() if id_.endswith("confirmed")]
    false = [yes for id_, yes in said.items() if id_.endswith("refuted")]
    assert plain.counts("claims///majority//ppv") == (sum(true), sum(said.values()))
    pairs = [
        (said.get(f"{paper}-confirmed"), said.get(f"{paper}-refuted"))
        for paper in {row.paper_id for row in plain.results.claims}
    ]
    whole = [pair for pair in pairs if None not in pair]
    assert plain.counts("claims///majority//pair_correct") == (
        whole.count((True, False)),
        len(whole),
    )
    assert plain.counts("claims///majority//pair_reversed")[0] == whole.count((False, True))
    projected = 0.1 * mean(true) / (0.1 * mean(true) + 0.9 * mean(false))
    assert plain.table["claims_prevalence///majority//ppv_at_0.1"].value == pytest.approx(projected)


def test_originality_leaves_out_the_generators_vendor(plain):
    def rated(method):
        return mean(
            row.originality
            for row in plain.results.idea_ratings
            if f"-alder-{method}-" in row.idea_id and row.judge != "fir"
        )

    found = plain.table["originality_difference/alder/omega/single//originality"]
    assert found.value == pytest.approx(rated("omega") - rated("single"))


def test_token_ratio(plain):
    spent = defaultdict(int)
    for row in plain.results.sets:
        spent[row.generator, row.method] += row.generated_tokens
    expected = spent["alder", "multistep"], spent["alder", "omega"]
    assert plain.counts("tokens/alder/multistep/omega//ratio") == expected


def test_without_sets_every_generator_was_asked_every_task(plain):
    table = table_of(replace(plain.results, sets=(), predictions=()))
    rates = [key for key in table if key.startswith("match_rate/")]
    assert [table[key] for key in rates] == [plain.table[key] for key in rates]
