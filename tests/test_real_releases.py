"""The worked examples in docs/examples, against figures recomputed with other libraries."""

import labelaudit
import pytest
from pytest import approx
from studies import ROOT, failures, keyed, one


@pytest.fixture
def audited(real_data):
    def audit(name, folder=None):
        built = labelaudit.load(
            ROOT / f"docs/examples/{name}.toml",
            data=real_data / (folder or name),
            db=f"{name}.duckdb",
            analyse=True,
        )
        built_findings = failures(built)
        return built, sorted(
            f["key"].split(".", 1)[1] for f in built_findings if f["severity"] == "error"
        )

    return audit


def near(expected):
    return approx(expected, abs=5.1e-7)


def coefficients(built, task=None):
    where = f"and task = '{task}'" if task else ""
    return keyed(built, f"select coefficient, value from agreement where dimension = 'all' {where}")


def kappas(built):
    return list(
        keyed(
            built,
            "select annotator_a, annotator_b, cohen_kappa from pair_agreement where dimension = 'all' order by 1, 2",
        ).values()
    )


def test_convabuse(audited):
    built, errors = audited("convabuse")
    assert errors == ["claims:annotators-each", "claims:sexism-column"]
    assert one(
        built,
        "select (n_items, n_ratings) from rating_coverage where task = 'severity' and dimension = 'all'",
    ) == (4185, 12411)
    assert one(built, "select n_rows from faults where fault = 'repeated_rating'") == 357
    assert (
        one(
            built,
            "select count(*) from (from annotations select item_id group by 1 having count(*) = 2)",
        )
        == 1094
    )
    found = coefficients(built, "severity")
    assert [found[f"krippendorff_alpha{name}"] for name in ("_nominal", "", "_interval")] == near(
        [0.437374, 0.659766, 0.733922]
    )
    assert coefficients(built, "abusive")["krippendorff_alpha"] == near(0.652337)
    shares = keyed(
        built, "select annotator, avg(contains(severity, '-')::int) from annotations group by 1"
    )
    assert (shares["Annotator7"], shares["Annotator5"]) == approx((0.068, 0.278), abs=5e-4)


def test_davidson(audited):
    built, errors = audited("davidson")
    assert errors == ["claims:tweets-catalogue", "claims_agree:tweets-catalogue/tweets-notebook"]
    assert keyed(built, "select label, n_label from base_rates") == {
        "hate": 1430,
        "offensive": 19190,
        "neither": 4163,
    }
    assert one(built, "select accuracy from baselines where predictor = 'majority'") == approx(
        0.7743, abs=5e-5
    )
    assert one(built, "select n_ratings from rating_coverage") == 80383
    assert coefficients(built)["krippendorff_alpha"] == near(0.542799)
    assert (
        one(built, "select note from agreement where coefficient = 'conger_kappa'")
        == "needs annotator ids"
    )


def test_davidson_by_number_of_votes(real_data, study):
    study.scale("012").add("annotations", (real_data / "davidson/labeled_data.csv").read_bytes(), item="column_1", slices=["count"],
                           counts={"0": "hate_speech", "1": "offensive_language", "2": "neither"})  # fmt: skip
    assert one(
        study.load(),
        "select value from agreement where slice = '3' and coefficient = 'fleiss_kappa'",
    ) == near(0.549470)


def test_hatecheck_and_its_two_versions(audited, cli):
    built, errors = audited("hatecheck")
    found = coefficients(built)
    assert (found["fleiss_kappa"], found["krippendorff_alpha"]) == near((0.928512, 0.928516))
    assert one(built, "select n_overruled from adjudication where dimension = 'all'") == 5
    assert one(built, "select count(*) from disagreements where gold_share < 0.8") == 22
    kept, kept_errors = audited("hatecheck-kept", "hatecheck")
    assert errors == kept_errors == []
    assert (
        one(
            kept,
            "select accuracy from baselines where dimension = 'all' and predictor = 'always:hateful'",
        )
        == 0.6875
    )
    changes = cli("diff", built.path, kept.path, "--format", "json").json
    assert {c["subject"]: c["new"] for c in changes if c["section"] == "summary"} == {
        "items_removed": 173,
        # The row number on 3,105 cases, focus_words on 162 and focus_lemma on 144.
        "cells_changed": 3411,
        "claims_removed": 6,
    }


def test_pandalm(audited):
    built, errors = audited("pandalm")
    assert errors == ["claims:gpt-accuracy"]
    assert kappas(built) == near([0.852023, 0.878944, 0.861661])
    assert keyed(built, "select label, n_label from base_rates where dimension = 'all'") == {
        "0": 105,
        "1": 422,
        "2": 472,
    }
    found = coefficients(built)
    assert (found["fleiss_kappa"], found["krippendorff_alpha"]) == near((0.864175, 0.864221))
    scores = keyed(
        built,
        "select system, (n_off_scale, accuracy, macro_f1, macro_precision, macro_recall) from system_scores where dimension = 'all'",
    )
    assert scores["PandaLM-7B"] == approx((0, 0.6677, 0.5743, 0.5738, 0.5750), abs=5e-5)
    assert scores["gpt-3.5-turbo"][:3] == approx((25, 0.6977, 0.5274), abs=5e-5)


def test_label_studio(audited):
    built, errors = audited("label-studio", "exports")
    assert errors == ["unique_ratings:annotations"]
    assert one(
        built,
        "select (count(distinct item_id), count(*), count(distinct annotator)) from annotations",
    ) == (130, 311, 3)
    assert one(built, "select n_rows from load_notes") == 2
    assert keyed(built, "select fault, n_rows from faults") == {"repeated_rating": 2}


def test_prodigy(audited):
    built, errors = audited("prodigy", "exports")
    assert errors == ["claims:items", "claims:kappa-3-2"]
    assert kappas(built) == near([0.645984, 0.716227, 0.672999])


def test_mturk(audited):
    built, errors = audited("mturk", "exports")
    found = coefficients(built)
    assert errors == []
    assert (found["fleiss_kappa"], found["krippendorff_alpha"]) == near((0.564173, 0.565626))
    assert one(built, "select count(*) from load_notes") == 0
