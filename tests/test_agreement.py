"""Agreement against independent libraries, and against values worked by hand."""

import itertools
import random
import warnings

import krippendorff
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa
from studies import Study, failures, keyed, one, rows

SCALES = {
    "nominal": [1, 2, 3],
    "ordinal": [1, 2, 3, 4, 5],
    "interval": [1, 2, 4, 9],
    "ratio": [0, 1, 3, 10],
}


@pytest.fixture(scope="module", params=SCALES)
def panels(request, tmp_path_factory):
    """Twenty seeded panels, each a slice of one release, half of them with missing ratings."""
    scale, labels = request.param, SCALES[request.param]
    rng, frames, marks = random.Random(scale), {}, []
    for number in range(20):
        used, gaps = labels[: len(labels) - number % 3 // 2], 0.3 * (number % 2)
        table = []
        for _ in range(rng.randint(8, 60)):
            truth = rng.choice(used)
            row = [truth if rng.random() < 0.6 else rng.choice(used) for _ in range(2 + number % 5)]
            kept = rng.randrange(len(row))
            table.append(
                [np.nan if n != kept and rng.random() < gaps else x for n, x in enumerate(row)]
            )
        frames[f"p{number}"] = pd.DataFrame(table, dtype=float).rename(columns=lambda n: f"r{n}")
        marks += [
            {
                "item_id": f"{number}/{item}",
                "panel": f"p{number}",
                "annotator": f"r{who}",
                "label": label,
            }
            for item, row in enumerate(table)
            for who, label in enumerate(row)
            if label == label
        ]
    study = Study(tmp_path_factory.mktemp(scale)).scale(labels, scale)
    return study.add("annotations", marks, slices=["panel"]).load(), frames, scale


def irrcac(frame, labels, weights, method):
    raw = pytest.importorskip("irrCAC.raw", reason="pip install --no-deps irrCAC")
    with warnings.catch_warnings(action="ignore"):
        return getattr(raw.CAC(frame, weights=weights, categories=labels, digits=12), method)()[
            "est"
        ]


def assert_same_estimate(ours, theirs):
    assert ours["value"] == approx(theirs["coefficient_value"], abs=1e-9)
    assert ours["se"] == approx(theirs["se"], abs=1e-9)
    low, high = theirs["confidence_interval"]
    # irrCAC's interval can run under -1, or have no width.
    if theirs["se"] > 1e-9:
        assert (ours["ci_low"], ours["ci_high"]) == approx((max(low, -1), high), abs=1e-9)
    else:
        assert ours["ci_low"] < ours["ci_high"]


def test_coefficients_and_intervals_equal_irrcac(panels):
    built, frames, scale = panels
    ours = {(r["slice"], r["coefficient"]): r for r in rows(built, "from agreement")}
    names = {"fleiss": "fleiss_kappa", "conger": "conger_kappa", "bp": "brennan_prediger"}
    forms = [("identity", m, n) for m, n in (names | {"gwet": "gwet_ac1"}).items()]
    forms.append(
        ("identity", "krippendorff", "krippendorff_alpha" + "_nominal" * (scale != "nominal"))
    )
    if scale != "nominal":
        forms += [
            (w, m, f"{n}_{w}")
            for w in ("linear", "quadratic")
            for m, n in (names | {"gwet": "gwet_ac2"}).items()
        ]
        forms += [
            ("linear", "krippendorff", "krippendorff_alpha_linear"),
            ("quadratic", "krippendorff", "krippendorff_alpha_interval"),
        ]
    for (panel, frame), (weights, method, name) in itertools.product(
        list(frames.items())[:10], forms
    ):
        assert_same_estimate(ours[panel, name], irrcac(frame, SCALES[scale], weights, method))


def test_alpha_equals_krippendorff_on_the_declared_scale(panels):
    built, frames, scale = panels
    ours = keyed(
        built, "select slice, value from agreement where coefficient = 'krippendorff_alpha'"
    )
    for panel, frame in frames.items():
        assert ours[panel] == approx(
            krippendorff.alpha(frame.T.to_numpy(), level_of_measurement=scale), abs=1e-9
        )


def test_fleiss_equals_statsmodels_without_gaps(panels):
    built, frames, _ = panels
    ours = keyed(built, "select slice, value from agreement where coefficient = 'fleiss_kappa'")
    for panel, frame in list(frames.items())[::2]:
        assert ours[panel] == approx(fleiss_kappa(aggregate_raters(frame)[0]), abs=1e-9)


def test_pairs_equal_scikit_learn(panels):
    built, frames, scale = panels
    found = rows(built, "from pair_agreement where dimension = 'panel' and cohen_kappa is not null")
    assert len(found) > 100
    # scikit-learn weighs by place, so it is given every whole number up to the scale's end.
    places = list(range(max(SCALES[scale]) + 1))
    for row in found:
        a, b = (
            frames[row["slice"]][[row["annotator_a"], row["annotator_b"]]]
            .dropna()
            .astype(int)
            .T.to_numpy()
        )
        assert (row["n_items"], row["observed"]) == (len(a), approx(np.mean(a == b)))
        assert row["cohen_kappa"] == approx(cohen_kappa_score(a, b), abs=1e-9)
        for weights in ("linear", "quadratic"):
            expected = (
                None
                if scale == "nominal"
                else cohen_kappa_score(a, b, labels=places, weights=weights)
            )
            assert row[f"kappa_{weights}"] == approx(expected, abs=1e-9)


def test_pair_intervals_equal_irrcac(panels):
    built, frames, scale = panels
    forms = {
        "cohen_kappa": ("identity", "conger"),
        "scott_pi": ("identity", "fleiss"),
        "gwet_ac1": ("identity", "gwet"),
        "kappa_linear": ("linear", "conger"),
        "kappa_quadratic": ("quadratic", "conger"),
    }
    found = rows(built, "from pair_intervals where slice in ('p0', 'p1', 'p2')")
    assert len(found) >= 30
    for row in found:
        pair = frames[row["slice"]][[row["annotator_a"], row["annotator_b"]]].dropna()
        assert_same_estimate(row, irrcac(pair, SCALES[scale], *forms[row["coefficient"]]))


def test_t_quantile_equals_scipy(example):
    for df, ours in keyed(
        example, "select df, t95(df) from (select unnest(range(1, 300) || [10000000]) as df)"
    ).items():
        assert ours == approx(stats.t.ppf(0.975, df), abs=1e-9)


def whole(built):
    return keyed(built, "select coefficient, value from agreement")


def test_one_class_is_undefined_with_a_reason(study):
    built = study.scale("ny").rated(A="yyy", B="yyy").load()
    assert whole(built)["observed"] == 1
    for name in ("fleiss_kappa", "conger_kappa", "pooled_kappa", "krippendorff_alpha"):
        row = one(built, f"from agreement where coefficient = '{name}'")
        assert row["value"] is None and row["ci_high"] is None and "one label" in row["note"]
    assert one(built, "select cohen_kappa from pair_agreement") is None


def test_single_ratings_have_no_agreement(study):
    assert set(
        keyed(study.scale("ny").rated(A="yn").load(), "select value, note from agreement").items()
    ) == {(None, "no item has two ratings")}


@pytest.mark.parametrize(
    ("ratings", "expected"),
    [
        ({"A": "abb", "B": ["a", "b", ""], "C": ["", "b", "b"]}, {"krippendorff_alpha": 1}),
        (
            {"A": "aab", "B": "abb", "C": "a"},
            {"observed": 2 / 3, "fleiss_kappa": 1 / 3, "krippendorff_alpha": 1 / 2},
        ),
        ({"A": "ab", "B": "ba"}, {"krippendorff_alpha": -1 / 2}),
    ],
    ids=["missing is not a label", "unequal raters", "worse than chance"],
)
def test_worked_values(study, ratings, expected):
    found = whole(study.scale("ab").rated(**ratings).load())
    assert {name: found[name] for name in expected} == approx(expected)


@pytest.mark.parametrize("n_copies", [1, 2])
def test_repeated_rows_count_once(study, n_copies):
    text = "item_id,annotator,label\n" + "1,A,y\n2,A,n\n3,A,y\n1,B,y\n2,B,n\n3,B,n\n" * n_copies
    built = study.scale("ny").add("annotations", text).load()
    assert one(built, "select cohen_kappa from pair_agreement") == approx(0.4)
    assert whole(built)["krippendorff_alpha"] == approx(4 / 9)
    listed = [finding["found"] for finding in failures(built, "unique_ratings")]
    assert listed == ["1 (A), 1 (B), 2 (A), 2 (B), 3 (A), 3 (B)"] * (n_copies - 1)


@pytest.mark.parametrize(("keys", "kept"), [({}, "no"), ({"order": "when"}, "yes")])
def test_first_of_conflicting_ratings_is_used(study, keys, kept):
    built = study.add(
        "annotations", "item_id,annotator,label,when\n1,A,no,10\n1,A,yes,9\n", **keys
    ).load()
    assert one(built, "select label from ratings") == kept


def test_weights_follow_the_declared_order(study):
    study.scale(["low", "mid", "high"], "ordinal").rated(
        A=["low", "low", "mid", "high"], B=["low", "low", "high", "high"]
    )
    assert one(study.load(), "select kappa_linear from pair_agreement") == approx(3 / 4)


def test_unused_scale_point_counts(study):
    built = study.scale("1234", "ordinal").rated(A="1244", B="1424").load()
    assert one(built, "select kappa_quadratic from pair_agreement") == approx(11 / 27)


def test_rare_positives_show_both_coefficients(study, cli):
    built = study.scale("ny", positive="y").rated(A="n" * 10, B="n" * 9 + "y").load()
    row = one(built, "from pair_agreement")
    names = "cohen_kappa observed gwet_ac1 positive_agreement negative_agreement prevalence_index bias_index"
    assert [row[name] for name in names.split()] == approx(
        [0, 0.9, 0.8895, 0, 18 / 19, -0.9, -0.1], abs=5e-5
    )
    assert keyed(built, "select label, specific_agreement from label_agreement") == approx(
        {"n": 18 / 19, "y": 0}
    )
    assert "0.900  0.890  0.000" in cli("report", "pairs", "--db", built.path).out


def test_continuous_ratings(study):
    built = study.scale([], "interval").rated(A=range(100), B=[n + 0.5 for n in range(100)]).load()
    assert whole(built)["krippendorff_alpha"] == approx(0.99985075, abs=5e-9)


def test_many_distinct_values_need_no_table_of_distances(study):
    rng = np.random.default_rng(0)
    a = rng.normal(size=20_000).round(6)
    b = (a + rng.normal(size=len(a))).round(6)
    expected = 1 - np.mean((a - b) ** 2) / (2 * np.var(np.r_[a, b], ddof=1))
    assert whole(study.scale([], "interval").rated(A=a, B=b).load())[
        "krippendorff_alpha"
    ] == approx(expected, abs=1e-9)


def test_crowded_items_keep_their_coefficients_past_the_pair_limit(study):
    rng = random.Random(0)
    ratings = {f"r{n}": [rng.choice("abc"[: 1 + item]) for item in range(3)] for n in range(400)}
    built = study.scale("abc").rated(**ratings).load(thresholds={"max_annotator_pairs": 10})
    assert whole(built)["fleiss_kappa"] == approx(
        fleiss_kappa(aggregate_raters(pd.DataFrame(ratings))[0])
    )
    assert "limit" in one(built, "select note from agreement where coefficient = 'pooled_kappa'")


def test_many_classes_share_no_profile_by_mistake(study):
    rng = np.random.default_rng(1)
    table = np.where(
        rng.random((4, 300)) < 0.6, rng.integers(70, size=300), rng.integers(70, size=(4, 300))
    )
    built = study.scale(range(70)).rated(**dict(zip("ABCD", table, strict=True))).load()
    assert whole(built)["krippendorff_alpha"] == approx(
        krippendorff.alpha(table, level_of_measurement="nominal")
    )


def test_a_tie_is_counted_and_never_held_against_gold(study):
    study.rated(A=["yes", "no"], B=["no", "no"])
    assert keyed(study.load(), "select item_id, label from gold_labels") == {"1": "no"}
    row = one(study.gold(["yes", "no"]).load(), "from adjudication")
    assert (row["n_ties"], row["n_overruled"], row["n_unchosen"]) == (1, 0, 0)
