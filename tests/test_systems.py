"""Verdicts on systems, and intervals on grouped items."""

import random

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint
from studies import Study, failures, flipped, keyed, one, rows

LABELS = list("abc")


def by_key(built):
    return {f["key"][7:]: f for f in failures(built) if f["suite"] == "floors"}


def noisy(rng, labels, accuracy):
    return [x if rng.random() < accuracy else rng.choice(LABELS) for x in labels]


def with_systems(study, gold, systems, slices=None, **keys):
    columns = {"label": gold, **systems, **(slices or {})}
    items = [{"item_id": n} | {k: v[n] for k, v in columns.items()} for n in range(len(gold))]
    study.add("gold", items, slices=list(slices or ()))
    return study.load(predictions=[{"path": "gold.csv", "systems": list(systems)}], **keys)


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    """Sound systems beside faulty ones. Gold is one annotator's vote."""
    rng = random.Random(4)
    truth = rng.choices(LABELS, k=900)
    gold, part = noisy(rng, truth, 0.85), ["east", "west", "north"] * 300
    good = noisy(rng, gold, 0.7)
    systems = {
        "good": good,
        "fair": noisy(rng, gold, 0.68),
        "swapped": [{"a": "b", "b": "a"}.get(x, x) for x in good],
        "slipped": good[:500] + good[501:] + ["a"],
        "noise": noisy(rng, gold, 0),
        "Majority class": ["a"] * 900,
        "patchy": ["a" if p == "west" else x for x, p in zip(good, part, strict=True)],
        "leaked": gold,
        "leaked too": ["a" if gold[0] != "a" else "b", *gold[1:]],
    }
    study = Study(tmp_path_factory.mktemp("field")).scale(LABELS)
    study.rated(A=gold, B=noisy(rng, truth, 0.85))
    built = with_systems(study, gold, systems, {"part": part})
    return built, by_key(built)


def test_each_faulty_system_gets_one_finding(field):
    _, found = field
    assert {key for key, f in found.items() if f["severity"] == "warning"} == {
        "misaligned:label/swapped",
        "misaligned:label/slipped",
        "above_floor:label/macro_f1",
        "above_floor:label in part=west/macro_f1",
    }
    assert '"a" read as "b"' in found["misaligned:label/swapped"]["message"]
    assert "of the items moved 1 row down" in found["misaligned:label/slipped"]["message"]
    message = found["above_floor:label/macro_f1"]["message"]
    assert "own rates scores macro F1 0.333; 1 system" in message and "noise" in message
    assert found["above_annotators:label"]["found"] == "leaked (1.000), leaked too (0.999)"
    assert found["close_lead:label"]["found"] == "leaked too (0.999, p = 1.00)"


def test_holm_equals_statsmodels(field):
    found = rows(field[0], "from system_comparisons where slice = 'east'")
    expected = multipletests([row["p_value"] for row in found], method="holm")[1]
    assert [row["holm_p_value"] for row in found] == approx(list(expected))


def test_a_system_that_foresees_the_votes_errors_is_warned(study):
    rng = random.Random(2)
    truth = rng.choices(["no", "yes"], k=500)
    votes = {who: [flipped(x) if rng.random() < 0.2 else x for x in truth] for who in "ABC"}
    gold = [sorted(three)[1] for three in zip(*votes.values(), strict=True)]
    built = with_systems(study.rated(**votes), gold, {"oracle": truth, "copy": gold})
    (found,) = failures(built, "above_annotators")
    assert (found["severity"], found["found"]) == ("warning", "copy (1.000)")


def test_scores_on_the_test_split_are_held_to_its_floor(study):
    gold = ["yes", "no"] * 100 + ["yes"] * 20 + ["no"] * 80
    said = [""] * 200 + ["yes"] * 15 + ["no"] * 5 + ["yes"] * 20 + ["no"] * 60
    names = ["Random (uniform)", "Majority", "Keyword baseline", "Random forest", "M, baseline"]
    study.add(
        "results",
        [{"system": "S", "f1": "0.545"}] + [{"system": name, "f1": "0.20"} for name in names],
    )
    systems = {"S": said, "most": [*said[:-10], *[""] * 10]}
    built = with_systems(study, gold, systems, {"split": ["train"] * 200 + ["test"] * 100})
    found = by_key(built)
    assert {key for key, f in found.items() if f["severity"] == "warning"} == {
        "above_floor:label/f1",
        "full_coverage:label/most",
    }
    assert found["above_floor:label/f1"]["found"] == "M, baseline 0.200; Random forest 0.200"
    assert "F1 0.333 in split=test" in found["above_floor:label/f1"]["message"]
    assert found["full_coverage:label/most"]["value"] == approx(0.9)
    assert found["above_floor:label/accuracy/S"]["severity"] == "info"


def test_a_selection_effect_is_falsified_only_by_a_narrow_interval(study):
    said = (["yes"] + ["no"] * 9) * 202
    rounds = ["large"] * 1000 + ["small"] * 20 + ["rest"] * 1000
    chosen = [{"dimension": "round", "slice": s, "systems": ["M"]} for s in ("large", "small")]
    built = with_systems(study, ["no"] * 2020, {"M": said}, {"round": rounds}, selections=chosen)
    assert keyed(built, "select slice, verdict from selection_effects") == {
        "large": "falsified",
        "small": "inconclusive",
    }
    assert one(built, "select (ci_low, ci_high) from selection_effects where slice = 'small'") == (
        approx(confint_proportions_2indep(2, 20, 200, 2000, method="newcomb"))
    )


def test_design_effects_equal_statsmodels_cluster_robust_variance(study):
    rng = np.random.default_rng(3)
    group = np.arange(240) // 8

    def alike(rate):
        return np.where(rng.random(240) < 0.8, rng.random(30)[group], rng.random(240)) < rate

    def named(values):
        return ["yes" if x else "no" for x in values]

    gold, is_right, agrees = alike(0.4), alike(0.75), alike(0.7)
    study.rated(A=named(gold), B=named(gold == agrees))
    slices = {"family": list(group), "part": ["few"] * 24 + ["many"] * 216}
    built = with_systems(
        study, named(gold), {"S": named(gold == is_right)}, slices, design={"text_group": "family"}
    )
    effects = keyed(
        built, "select quantity, subject, design_effect from design_effects where slice = 'all'"
    )
    for key, values in {
        ("rate", "yes"): gold, ("accuracy", "S"): is_right, ("observed", ""): agrees
    }.items():  # fmt: skip
        fit = sm.OLS(values * 1.0, np.ones(240)).fit(cov_type="cluster", cov_kwds={"groups": group})
        few_groups = (stats.t.ppf(0.975, 29) / stats.t.ppf(0.975, 239)) ** 2
        assert effects[key] == approx(fit.bse[0] ** 2 / (values.var() / 240) * few_groups)
    n = 240 / effects["rate", "yes"]
    rates = keyed(built, "select slice, (ci_low, ci_high, note) from base_rates where is_positive")
    assert rates["all"][:2] == approx(proportion_confint(gold.mean() * n, n, method="wilson"))
    assert rates["few"] == (None, None, "no interval from under five groups of items")
    assert not rows(
        built,
        """from system_intervals where (ci_low is null) != (note is not null) or ci_low >= ci_high
        or ci_low < -1 or (ci_high > 1 and metric != 'lift')""",
    )
    assert not rows(built, "from agreement where ci_low >= ci_high or ci_high > 1")
