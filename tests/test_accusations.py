"""A finding names a person only once the innocent explanations have been tried."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn.metrics import cohen_kappa_score, mean_absolute_error
from studies import failures, keyed, one

N = 900


def seen(truth, seed, slips=0.06):
    return truth ^ (np.random.default_rng(seed).random(len(truth)) < slips)


def spelt(labels):
    return [{True: "yes", False: "no", None: ""}[None if x is None else bool(x)] for x in labels]


def marks(**by_annotator):
    return [
        {"item_id": n, "annotator": who, "label": label, "order": n}
        for who, labels in by_annotator.items()
        for n, label in enumerate(spelt(labels))
        if label
    ]


def warnings(built):
    return {f["key"]: f["message"] for f in failures(built) if f["severity"] != "info"}


@pytest.fixture
def truth():
    return np.random.default_rng(0).random(N) < 0.25


def test_a_tie_breaker_and_a_rater_of_one_class_cannot_be_judged(study, truth):
    a, b = seen(truth, 1, 0.04), seen(truth, 2, 0.04)
    breaker = np.where(a != b, truth, None)
    checker = np.where(truth | (a != b), None, seen(truth, 3, 0.04))
    built = study.add("annotations", marks(A=a, B=b, T=breaker, N=checker), order="order").load()
    assert warnings(built) == {}
    assert keyed(built, "select annotator, obstacle from annotator_standing") == {
        "A": None,
        "B": None,
        "T": "they rated the items on which others disagreed",
        "N": "the reference barely varies on their items",
    }


def test_gold_that_copies_one_annotator_frames_nobody(study, truth):
    lenient = truth | (np.random.default_rng(9).random(N) < 0.25)
    others = {who: seen(truth, seed, 0.02) for seed, who in enumerate("BCDEFGH", 1)}
    built = (
        study.gold(spelt(lenient)).add("annotations", marks(**{"127": lenient}, **others)).load()
    )
    assert list(found := warnings(built)) == ["labels.gold_origin:label"]
    assert "equals Annotator 127 on all 900 items" in found["labels.gold_origin:label"]


def test_a_guesser_is_found_behind_gold_that_they_helped_to_form(study, truth):
    a, b, guesses = seen(truth, 1), seen(truth, 2), np.random.default_rng(3).random(N) < 0.25
    gold = np.where(np.arange(N) % 2, guesses, truth)
    built = study.gold(spelt(gold)).add("annotations", marks(A=a, B=b, G=guesses)).load()
    assert [f["key"][-1] for f in failures(built, "better_than_chance")] == ["G"]
    row = one(built, "from annotator_standing where annotator = 'G'")
    assert row["value"] == approx(cohen_kappa_score([*guesses, *guesses], [*a, *b]))
    assert row["others_value"] == approx(cohen_kappa_score(a, b), abs=0.02)


def test_a_lenient_annotator_does_not_make_their_partners_look_strict(study, truth):
    turn = np.arange(N) % 4
    said = [seen(truth, seed, 0.02) for seed in range(1, 5)]
    said[0] |= np.random.default_rng(9).random(N) < 0.5
    ring = {who: np.where((turn - k) % 4 < 2, said[k], None) for k, who in enumerate("ABCD")}
    found = failures(study.add("annotations", marks(**ring)).load(), "annotator_bias")
    assert [f["key"] for f in found] == ["labels.annotator_bias:label/A"]


def test_two_who_differ_with_no_third_opinion_are_one_finding(study, truth):
    lenient = truth | (np.random.default_rng(9).random(N) < 0.3)
    (found,) = failures(
        study.add("annotations", marks(A=truth, B=lenient)).load(), "annotator_bias"
    )
    assert found["key"].endswith("(many)") and "Annotator" not in found["message"]


def test_a_run_of_hard_items_is_no_drift(study, truth):
    slips = np.where(np.arange(N) > 700, 0.45, 0.03)
    said = {who: seen(truth & (slips < 0.1), seed, slips) for seed, who in enumerate("ABC", 1)}
    study.gold(spelt(truth & (slips < 0.1))).add("annotations", marks(**said), order="order")
    assert failures(study.load(), "drift") == []


def test_careful_annotators_beside_a_guesser_are_no_copies(study, truth):
    guesses = np.random.default_rng(3).random(N) < 0.5
    built = study.gold(spelt(truth)).add("annotations", marks(A=truth, B=truth, G=guesses)).load()
    assert failures(built, "identical_annotators") == []


def test_groups_differ_by_welchs_interval(study, truth):
    rates = dict(zip("ABCDEF", (0, 0.1, 0.2, 0.55, 0.7, 0.6), strict=True))
    said = {who: truth | (np.random.default_rng(ord(who)).random(N) < rates[who]) for who in rates}
    people = {"attributes": {who: {"role": "lay" if who < "D" else "pro"} for who in rates}}
    built = study.gold(spelt(truth)).add("annotations", marks(**said)).load(annotators=people)
    gaps = [labels.mean() - truth.mean() for labels in said.values()]
    test, row = (
        stats.ttest_ind(gaps[:3], gaps[3:], equal_var=False),
        one(built, "from group_differences"),
    )
    assert row["difference"] / row["se"] == approx(test.statistic)
    assert row["ci_high"] - row["difference"] == approx(
        stats.t.ppf(0.975, int(test.df)) * row["se"]
    )
    assert "lay differ from those in pro" in failures(built, "group_gaps")[0]["message"]


def test_authors_who_rated_their_own_items_are_counted(study):
    gold = [
        {"item_id": n, "label": "no", "writer": who} for n, who in enumerate(["a", "B", "Z", ""])
    ]
    study.add("gold", gold).rated(A=["no"] * 4, B=["yes"] * 4)
    built = study.load(design={"author": "writer"})
    assert keyed(built, "select annotator, (n_ratings, n_own, n_own_as_gold) from own_ratings") == {
        "A": (3, 1, 1),
        "B": (3, 1, 0),
    }
    assert "2 annotators rated items that they wrote" in failures(built, "own_items")[0]["message"]


def test_an_ordered_scale_without_gold_has_a_median_and_an_error_floor(study):
    said = np.random.default_rng(4).integers(1, 6, (4, 50))
    built = study.scale("12345", "ordinal").rated(**dict(zip("ABCD", said, strict=True))).load()
    medians = np.sort(said, axis=0)[1]
    assert keyed(built, "select item_id::int, label::int from gold_labels") == dict(
        enumerate(medians)
    )
    row = one(built, "from error_floors")
    least = min(mean_absolute_error(medians, [k] * 50) for k in range(1, 6))
    assert (row["mean_absolute_error"], row["rmse"]) == approx((least, medians.std()))


def test_the_verdict_gives_one_line_for_one_fault_and_says_what_it_covered(study, cli, truth):
    gold = [{"item_id": n, "label": x, "batch": f"b{n % 2}"} for n, x in enumerate(spelt(truth))]
    study.add("gold", gold, slices=["batch"])
    quiet = " ".join(cli("audit", study.save()).out.split())
    assert "Nothing was found in what could be checked. Covered: ids and labels." in quiet
    assert "systems (needs --predictions)" in quiet
    study.add("annotations", marks(A=seen(truth, 1), B=seen(truth, 2), C=[False] * N))
    size = {"view": "slices", "column": "n_items", "where": {"dimension": "batch", "slice": "b1"}}
    claims = [size | {"id": "text", "printed": "500"}, size | {"id": "table", "printed": "450"}]
    claims.append(
        size | {"id": "gone", "printed": "1", "where": {"dimension": "batch", "slice": "b7"}}
    )
    out = cli("audit", study.save(claims=claims, names={"batch": {"b1": "Round 1"}})).out
    assert out.count("ERROR") == 1 and out.count("Annotator C") == 1
    assert "Round 1" in " ".join(out.split())
