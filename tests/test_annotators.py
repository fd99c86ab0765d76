import random

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from studies import BINARY, clean_rows, failures, flipped, keyed, one, rows


def test_two_raters_without_gold_are_compared_with_each_other(study):
    built = study.scale("ny", positive="y").rated(A="yyyn", B="ynnn").load()
    assert keyed(built, "select annotator, bias from annotator_bias where label = 'y'") == {
        "A": 0.5,
        "B": -0.5,
    }
    assert set(keyed(built, "select verdict, 1 from annotator_bias")) == {"too early to tell"}


def test_bias_interval_is_bonett_and_prices(study):
    # 12 and 2 disagreements in 50: shares 13/52 and 3/52.
    built = (
        study.gold(["no"] * 40 + ["yes"] * 10)
        .rated(A=["yes"] * 12 + ["no"] * 30 + ["yes"] * 8)
        .load()
    )
    row = one(built, "from annotator_bias where label = 'yes'")
    half = 1.959964 * ((16 / 52 - (10 / 52) ** 2) / 52) ** 0.5
    assert (row["bias"], row["ci_low"], row["ci_high"]) == approx(
        (0.2, 10 / 52 - half, 10 / 52 + half), abs=1e-6
    )
    assert row["verdict"] == "runs high"


def test_items_without_gold_count_for_agreement_only(study):
    built = study.gold(["yes"]).rated(A=["yes", "no"], B=["yes", "yes"]).load()
    assert one(built, "select n_items from pair_agreement") == 2
    assert one(built, "select distinct n_items from annotator_bias") == 1
    assert one(built, "select n_without_gold from rating_coverage") == 1


def test_day_two_of_a_study_names_only_the_outlier(study):
    _, marks = clean_rows(n_items=60, rate=0.2)
    for row in marks[2::6]:
        row["label"] = "yes"
    built = study.add("annotations", marks).load()
    assert [finding["key"] for finding in failures(built, "annotator_bias")] == [
        "labels.annotator_bias:label/C"
    ]
    assert (
        one(
            built,
            "select verdict from annotator_comparisons where annotator = 'C' and label = 'yes'",
        )
        == "runs high"
    )
    assert len(built.report("disagreements")) == one(
        built, "select n_items - n_unanimous from adjudication"
    )


def test_accuracy_by_confidence(study):
    study.gold(["yes", "yes", "no", "no"])
    study.add(
        "annotations",
        "item_id;annotator;label;sure\n0;A;yes;0,9\n1;A;no;0,5\n2;A;no;0,5\n3;A;no;\n",
        confidence="sure",
    )
    assert keyed(
        study.load(), "select confidence, accuracy from confidence_accuracy where annotator = 'A'"
    ) == {0.9: 1, 0.5: 0.5}


@pytest.mark.parametrize("has_gold", [True, False])
def test_drift_follows_the_order_column_not_the_file(study, has_gold):
    gold, marks = clean_rows()
    for row in marks:
        if row["annotator"] == "B" and row["order"] >= 150:
            row["label"] = "yes"
    random.Random(0).shuffle(marks)
    if has_gold:
        study.add("gold", gold)
    built = study.add("annotations", marks, order="order").load()
    drift = one(built, "from annotator_drift where position is not null")
    assert (drift["annotator"], drift["direction"]) == ("B", "high")
    assert 140 <= drift["onset"] <= 155 and 150 < drift["position"] < 185
    assert drift["item_id"] == f"i{drift['position'] - 1}"
    last = one(built, "from running_rates where annotator = 'B' and position = 240")
    assert last["annotator_rate"] == approx(
        sum(r["label"] == "yes" for r in marks if r["annotator"] == "B") / 240
    )


def test_drift_is_skipped_without_an_order(study):
    found = study.add("annotations", clean_rows()[1]).load().validate()
    assert found[found.check == "drift"].status.tolist() == ["skipped"]


@pytest.mark.parametrize(
    "times",
    [
        ["2026-01-02T09:00:00Z", "2026-01-02T10:30:00+01:00"],
        ["13/01/2026 09:00", "02/02/2026 08:00"],
        ["12/31/2025", "1/2/2026"],
        ["9 Jan 2026", "10 Jan 2026"],
        ["Wed May 06 14:30:38 PDT 2020", "Thu May 07 09:00:00 PDT 2020"],
    ],
)
def test_dates_give_the_order(study, times):
    marks = [{"item_id": n, "annotator": "A", "label": "no", "at": times[n]} for n in (1, 0)]
    assert keyed(
        study.add("annotations", marks, order="at").load(),
        "select item_id, position from running_rates",
    ) == {"0": 1, "1": 2}


def test_ambiguous_dates_are_refused(study, cli):
    study.add(
        "annotations",
        "item_id,annotator,label,at\n1,A,no,01/02/2026\n2,A,no,02/01/2026\n",
        order="at",
    )
    assert "day first or month first" in cli("load", study.save()).err
    study.manifest["annotations"]["order_format"] = "%m/%d/%Y"
    assert one(study.load(), "select item_id from running_rates where position = 1") == "1"


@pytest.mark.parametrize("is_meant", [False, True])
def test_groups_that_are_meant_to_differ_are_not_accused(study, is_meant):
    gold, _ = clean_rows()
    marks = [
        {
            "item_id": row["item_id"],
            "annotator": who,
            "label": "yes" if who in "CD" and n % 2 else row["label"],
        }
        for n, row in enumerate(gold)
        for who in "ABCD"
    ]
    study.add("gold", gold).add("annotations", marks).add(
        "annotators", "annotator,role\nA,lay\nB,Lay\nC,expert\nD,expert\n"
    )
    built = study.load(design={"groups_differ": ["role"] * is_meant})
    bias = keyed(built, "select group_name, bias from group_bias where label = 'yes'")
    assert bias["lay"] == 0 and bias["expert"] > 0.25
    assert keyed(
        built, "select group_a = group_b, min(observed) = 1 from group_agreement group by 1"
    ) == {True: True, False: False}
    accusing = {"annotator_bias", "agreement", "identical_annotators"}
    found = {finding["check"] for finding in failures(built)} & accusing
    assert found == (set() if is_meant else accusing)


def test_a_group_that_disagrees_with_itself_is_flagged(study):
    _, marks = clean_rows()
    for row in marks[::6]:
        row["label"] = flipped(row["label"])
    people = {"attributes": {who: {"role": "lay"} for who in "ABC"}}
    built = study.add("annotations", marks).load(
        annotators=people, design={"groups_differ": ["role"]}
    )
    assert len(failures(built, "group_agreement")) == 1


TAXONOMY = [
    BINARY,
    {
        "name": "kind",
        "multi": True,
        "labels": ["a, b", "c"],
        "when": {"label": "yes"},
        "required": True,
        "annotators_may_use": ["other"],
    },
    {"name": "sub", "labels": ["x", "y"], "when": {"kind": "c"}},
]


def test_categories_are_binary_tasks_where_their_parent_holds(study):
    study.add(
        "gold",
        'item_id,label,kind,sub\n1,yes,"a, b; c",x\n2,yes,C,y\n3,no,,\n4,yes,"[""a, b""]",\n',
    )
    study.add(
        "annotations",
        "item_id,annotator,label,kind,sub\n1,A,yes,c,x\n1,B,yes,other,\n2,A,yes,c,y\n2,B,no,,\n",
    )
    study.add("predictions", "item_id,system,kind\n1,S,c\n2,S,\n3,S,c\n4,S,c\n")
    built = study.load(tasks=TAXONOMY)
    rates = keyed(
        built, "select task, n_label / n_items from base_rates where label in ('yes', 'x')"
    )
    assert rates == approx({"label": 3 / 4, "kind:a, b": 2 / 3, "kind:c": 2 / 3, "sub": 1 / 2})
    assert keyed(built, "select n_items, observed from pair_agreement where task = 'kind:c'") == {
        1: 0
    }
    assert keyed(
        built, "select annotator, bias from annotator_bias where task = 'kind:c' and label = 'yes'"
    ) == {"A": 0, "B": -1}
    assert one(built, "select (tp, fp, fn, tn) from system_scores where task = 'kind:c'") == (
        1,
        1,
        1,
        0,
    )
    assert rows(built, "from faults where fault not in ('unrated_item', 'respelt_label')") == []


def test_taxonomy_faults(study):
    study.add("gold", "item_id,label,kind,sub\n1,yes,,\n2,no,c,x\n3,yes,c;other,\n")
    built = study.load(tasks=TAXONOMY)
    assert keyed(built, "select fault, item_id from fault_examples") == {
        "missing_child": "1",
        "child_without_parent": "2",
        "off_scale": "3",
    }
    assert len(failures(built, "taxonomy")) == 2
    assert rows(built, "from gold_labels where task = 'sub'") == []


@pytest.mark.parametrize("labels", [range(13), []], ids=["declared", "continuous"])
@pytest.mark.parametrize("shift", [0, 2])
def test_an_ordered_scale_is_judged_by_distance(study, labels, shift):
    rng = np.random.default_rng(0)
    gold = rng.integers(1, 10, 200)
    a, b, c = (gold + rng.integers(-1, 2, 200) + own for own in (0, 0, shift))
    study.scale(labels, "interval").gold(gold).rated(A=a, B=b, C=c)
    built = study.add("predictions", [{"item_id": n, "label": x} for n, x in enumerate(c)]).load()
    test = stats.ttest_rel(c, gold)
    for row in rows(built, "from scale_shifts where rater in ('C', 'predictions')"):
        assert (row["ci_low"], row["ci_high"]) == approx(tuple(test.confidence_interval()))
        assert row["correlation"] == approx(stats.pearsonr(c, gold)[0])
        assert row["rmse"] == approx(np.mean((c - gold) ** 2) ** 0.5)
    assert one(built, "select count(*) from scale_shifts") == 4
    found = [f["key"] for f in failures(built) if f["suite"] == "labels"]
    assert found == ["labels.scale_shift:label/C"] * bool(shift)


@pytest.mark.parametrize(("n_found", "n_findings"), [(14, 1), (70, 0)])
def test_missing_most_of_a_rare_label(study, n_found, n_findings):
    study.gold(["yes"] * 80 + ["no"] * 920).rated(A=["yes"] * n_found + ["no"] * (1000 - n_found))
    assert len(failures(study.load(), "missed_positives")) == n_findings


def test_one_contrary_annotator_does_not_get_the_others_accused(study):
    _, marks = clean_rows(rate=0.2)
    for row in marks[2::3]:
        row["label"] = flipped(row["label"])
    built = study.add("annotations", marks).load()
    assert [f["key"][-1] for f in failures(built, "better_than_chance")] == ["C"]
    verdicts = keyed(built, "select annotator, verdict from annotator_bias where label = 'yes'")
    assert verdicts == {"A": "like most", "B": "like most", "C": "runs high"}


@pytest.mark.parametrize(("n_others", "n_findings"), [(0, 1), (300, 0)])
def test_being_at_chance_needs_more_evidence_in_a_crowd(study, n_others, n_findings):
    gold = ["yes", "no"] * (20 + 10 * n_others)
    said = ["yes", "yes", "no", "no"] * 10 + [
        x if n % 20 > 3 else flipped(x) for n, x in enumerate(gold[40:])
    ]
    marks = [
        {"item_id": n, "annotator": f"w{max(n // 20, 1)}", "label": label}
        for n, label in enumerate(said)
    ]
    built = study.gold(gold).add("annotations", marks).load()
    assert len(failures(built, "better_than_chance")) == n_findings
