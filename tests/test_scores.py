"""Baselines and system scores against scikit-learn, statsmodels and SciPy."""

import random

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint
from studies import Study, failures, keyed, one, rows


@pytest.fixture(scope="module", params=[["no", "yes"], list("abcd")], ids=["binary", "multi-class"])
def scored(request, tmp_path_factory):
    labels, rng = request.param, random.Random(len(request.param))
    frame = pd.DataFrame({"item_id": range(600), "part": [f"p{n % 6}" for n in range(600)]})
    frame["label"] = rng.choices(labels, [3, *[1] * (len(labels) - 1)], k=len(frame))
    for system, skill in {"good": 0.7, "poor": 0.2}.items():
        frame[system] = [x if rng.random() < skill else rng.choice(labels) for x in frame.label]
    frame["odd"] = [x if rng.random() < 0.8 else "garbage" for x in frame.poor]
    frame["level"] = [rng.random() + 0.2 * (x == "yes") for x in frame.label]
    frame["mood"] = rng.choices(["glad", "sad", "flat"], k=len(frame))
    study = Study(tmp_path_factory.mktemp("scored"))
    study.scale(labels, **({"positive": "yes"} if len(labels) == 2 else {}))
    study.add("gold", frame.to_dict("records"), slices=["part"])
    built = study.load(
        predictions=[{"path": "gold.csv", "systems": ["good", "poor", "odd"]}],
        scorers=[{"path": "gold.csv", "scorers": ["level", "mood"]}],
    )
    return built, dict(list(frame.groupby("part"))) | {"all": frame}, labels


def assert_scores(row, gold, said, labels):
    present = sorted((set(gold) | set(said)) & set(labels))
    assert row["accuracy"] == approx(metrics.accuracy_score(gold, said), abs=1e-9)
    assert row["macro_f1"] == approx(
        metrics.f1_score(gold, said, labels=present, average="macro"), abs=1e-9
    )
    for name in ("precision", "recall", "f1"):
        expected = np.nan
        if "yes" in labels:
            score = getattr(metrics, f"{name}_score")
            expected = score(gold, said, labels=["yes"], average="micro", zero_division=np.nan)
        assert row[name] == (None if np.isnan(expected) else approx(expected, abs=1e-9))


def test_system_scores(scored):
    built, parts, labels = scored
    found = rows(built, "from system_scores")
    assert len(found) == 21
    for row in found:
        part = parts[row["slice"]]
        assert_scores(row, part.label, part[row["system"]], labels)
        assert row["n_off_scale"] == (part[row["system"]] == "garbage").sum()
        gold, said = part.label, part[row["system"]]
        assert row["mcc"] == approx(metrics.matthews_corrcoef(gold, said), abs=1e-9)
        assert row["weighted_f1"] == approx(
            metrics.f1_score(gold, said, average="weighted"), abs=1e-9
        )
        if "yes" in labels:
            assert row["npv"] == approx(
                metrics.precision_score(gold, said, labels=["no"], average="micro")
            )
            b, q = (part.label == "yes").mean(), (part[row["system"]] == "yes").mean()
            assert (row["bias"], row["rate_matched_f1"], row["lift"]) == approx(
                (q - b, 2 * b * q / (b + q), row["precision"] / b)
            )


def test_constant_baselines(scored):
    built, parts, labels = scored
    found = rows(built, "from baselines where not starts_with(predictor, 'random')")
    assert len(found) == len(parts) * (len(labels) + 1)
    for row in found:
        gold = parts[row["slice"]].label
        answer = (
            gold.mode()[0]
            if row["predictor"] == "majority"
            else row["predictor"].removeprefix("always:")
        )
        assert_scores(row, gold, [answer] * len(gold), labels)


def test_random_baselines_are_scores_of_the_expected_matrix(scored):
    built, parts, labels = scored
    gold = list(parts["p0"].label)
    for predictor, guesses in {"random:uniform": labels, "random:prior": gold}.items():
        row = one(built, f"from baselines where slice = 'p0' and predictor = '{predictor}'")
        assert_scores(row, np.repeat(gold, len(guesses)), guesses * len(gold), labels)


def test_proportions_have_wilson_intervals(scored):
    built, parts, labels = scored
    found = rows(built, "from base_rates")
    assert len(found) == len(parts) * len(labels)
    for row in found:
        assert (row["ci_low"], row["ci_high"]) == approx(
            proportion_confint(row["n_label"], row["n_items"], method="wilson")
        )
    row = one(
        built,
        "from system_intervals where slice = 'all' and system = 'good' and metric = 'accuracy'",
    )
    assert (row["ci_low"], row["ci_high"]) == approx(
        proportion_confint(round(row["value"] * 600), 600, method="wilson")
    )


def test_delta_intervals_match_numerical_derivatives(scored):
    built, parts, labels = scored
    frame = parts["all"]
    cells = frame.groupby(["label", "odd"]).size()
    gold, said = (cells.index.get_level_values(n).to_numpy() for n in (0, 1))

    def values(weights):
        def f1(answers, **keys):
            return metrics.f1_score(gold, answers, sample_weight=weights, **keys)

        macro = f1(said, labels=labels, average="macro")
        if "yes" not in labels:
            return {"macro_f1": macro, "floor_margin": macro - 1 / len(labels)}
        b, q, tp = (
            np.average(x, weights=weights)
            for x in (gold == "yes", said == "yes", (gold == "yes") & (said == "yes"))
        )
        own = f1(said, labels=["yes"], average="micro")
        return {"macro_f1": macro, "bias": q - b, "lift": tp / b / q, "floor_margin": own - 2 * b / (1 + b),
                "rate_matched_margin": own - 2 * b * q / (b + q)}  # fmt: skip

    shares = cells.to_numpy() / len(frame)
    nudged = [(values(shares + step), values(shares - step)) for step in 1e-6 * np.eye(len(shares))]
    for name, value in values(shares).items():
        slopes = np.array([(up[name] - down[name]) / 2e-6 for up, down in nudged])
        half = 1.959964 * np.sqrt(np.cov(slopes, aweights=shares, bias=True) / len(frame))
        row = one(
            built,
            f"from system_intervals where slice = 'all' and system = 'odd' and metric = '{name}'",
        )
        assert (row["ci_low"], row["ci_high"]) == approx((value - half, value + half), abs=1e-6)


def test_paired_test(scored):
    built, parts, _ = scored
    found = rows(built, "from system_comparisons")
    assert len(found) == 3 * len(parts)
    for row in found:
        part = parts[row["slice"]]
        table = metrics.confusion_matrix(
            part[row["system_a"]] == part.label, part[row["system_b"]] == part.label
        )
        assert row["p_value"] == approx(mcnemar(table, exact=True).pvalue, abs=1e-9)


def test_scorer_association(scored):
    built, parts, labels = scored
    found = rows(built, "from scorer_association")
    assert {row["scorer"] for row in found} == {"level", "mood", "good", "poor", "odd"}
    for row in found:
        part = parts[row["slice"]]
        if row["scorer"] != "level":
            test = stats.chi2_contingency(
                pd.crosstab(part.label, part[row["scorer"]]), correction=False
            )
            assert (row["chi_square"], row["chi_square_p"]) == approx(test[:2], abs=1e-9)
        elif "yes" in labels:
            test = stats.pointbiserialr(part.label == "yes", part.level)
            assert (row["point_biserial"], row["point_biserial_p"]) == approx(tuple(test), abs=1e-9)


def answers(system, labels):
    return [{"item_id": n, "system": system, "label": label} for n, label in enumerate(labels)]


def test_a_partial_system_has_its_own_floor_and_no_rank(study):
    gold = ["yes", "yes", "no", "no"] + ["no"] * 6
    built = (
        study.gold(gold)
        .add("predictions", answers("half", gold[:4]) + answers("whole", ["yes"] * 10))
        .load()
    )
    half, whole = rows(built, "from system_scores order by system")
    assert (half["f1"], half["floor_f1"], half["coverage"], half["rank"]) == (
        1,
        approx(2 / 3),
        0.4,
        None,
    )
    assert (whole["floor_f1"], whole["rank"]) == (approx(1 / 3), 1)
    errors = rows(
        built,
        "select error_rate, constant_error_rate from system_class_scores where system = 'whole' order by label",
    )
    assert [tuple(row.values()) for row in errors] == [(1, 0), (0, 1)]


@pytest.mark.parametrize(
    ("chooser", "other", "verdict"),
    [
        (15, 5, "inconclusive"),
        (30, 12, "supported"),
        (30, 30, "inconclusive"),
        (20, 10, "inconclusive"),
    ],
)
def test_selection_verdicts(study, chooser, other, verdict):
    """Both systems have 10 false positives in 100 elsewhere; the numbers are theirs in the slice."""
    study.add(
        "gold",
        [{"item_id": n, "round": n // 100, "label": "no"} for n in range(200)],
        slices=["round"],
    )
    said = {
        name: ["yes" if n < 10 or 100 <= n < 100 + k else "no" for n in range(200)]
        for name, k in {"M, zero-shot": chooser, "M2": other}.items()
    }
    study.add(
        "predictions", [row for name, labels in said.items() for row in answers(name, labels)]
    )
    built = study.load(selections=[{"dimension": "round", "slice": "1", "systems": ["M"]}])
    assert keyed(built, "select is_selector, verdict from selection_effects") == {
        True: verdict,
        False: verdict,
    }
    assert len(failures(built, "selection")) == (verdict == "supported")


@pytest.mark.parametrize(
    ("n_answered", "f1", "verdict"), [(4, 0.6, "refuted"), (4, 1, "stands"), (3, 0.6, "untested")]
)
def test_forecast_verdicts(study, n_answered, f1, verdict):
    gold = ["yes", "no", "no", "no"]
    study.gold(gold).add("predictions", answers("S", gold[:n_answered]))
    built = study.load(forecasts=[{"id": "f", "none_above": {"f1": f1, "accuracy": 0.8}}])
    assert one(built, "select verdict from forecast_results") == verdict
    assert len(failures(built, "forecasts")) == (verdict == "refuted")
