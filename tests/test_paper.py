"""Claims, printed tables and the search for confusion matrices."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from labelaudit import InputError
from labelaudit.analyses import matrices
from labelaudit.analyses.rebuild import AVERAGINGS
from labelaudit.loaders.paper.metrics import METRICS, Matrix
from mlscorecheck.check.binary import check_1_testset_no_kfold
from pytest import approx
from sklearn import metrics
from studies import failures, keyed, one, rows

FORTY_SIXTY = ["yes"] * 40 + ["no"] * 60


def search(intervals, *sizes):
    return matrices.search(
        {name: (METRICS[name], *ends) for name, ends in intervals.items()}, *sizes
    )


def test_claims_match_at_their_printed_precision(study):
    cases = {
        ("0.12", 1 / 8): "match", ("0.13", 1 / 8): "match", ("0.188", 0.1875): "match",
        ("0.50", 0.54): "mismatch", ("0.5", 0.54): "match", ("1,201", 1201): "match",
        ("1,201", 1202): "mismatch", ("0,31", 0.312): "match", ("85%", 0.854): "match",
        ("85%", 0.867): "mismatch", ("about 85%", 0.867): "match", ("~85%", 0.95): "mismatch",
        ("1K", 999): "match", ("at least 3", 3): "match", ("> 3", 3): "mismatch",
        ("<= 3", 4): "mismatch", ("under 0.5", 0.49): "match", ("−0.013", -0.0128): "match",
        ("1", "null"): "unverifiable", ("1", "'nan'::double"): "unverifiable",
        ("1", "1 where false"): "unverifiable", ("1", "unnest([1, 2])"): "unverifiable",
    }  # fmt: skip
    claims = [
        {"id": str(n), "printed": printed, "sql": f"select {value}"}
        for n, (printed, value) in enumerate(cases)
    ]
    found = keyed(study.gold(["no"]).load(claims=claims), "select claim, status from claim_results")
    assert {case: found[str(n)] for n, case in enumerate(cases)} == cases


def test_a_claim_says_what_it_counts(study):
    study.rated(A=["yes"] * 3, B=["no"] * 2)
    built = study.load(
        claims=[
            {"id": c, "printed": "5", "view": "rating_coverage", "column": c}
            for c in ("n_items", "n_ratings")
        ]
    )
    (finding,) = failures(built, "claims")
    assert "gives 3, counting items" in finding["message"]


def test_claims_are_compared_with_each_other_even_if_unverifiable(study):
    claims = [{"id": name, "printed": printed, "quantity": name[0]} for name, printed in
              {"a1": "120", "a2": "121", "b1": "0.31", "b2": "0.312", "c1": "at least 5", "c2": "7"}.items()]  # fmt: skip
    assert [f["key"] for f in failures(study.gold(["no"]).load(claims=claims), "claims_agree")] == [
        "paper.claims_agree:a1/a2"
    ]


def test_a_claim_about_another_version_is_not_accused(study):
    claims = [
        {"id": v, "printed": "9", "view": "slices", "column": "n_items", "version": v}
        for v in ("v1", "v2")
    ]
    built = study.gold(["no"]).load(version="v2", claims=claims)
    assert keyed(built, "select claim, status from claim_results") == {
        "v1": "unverifiable",
        "v2": "mismatch",
    }


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ({"view": "base_rate", "column": "rate"}, "Did you mean 'base_rates'"),
        ({"view": "base_rates", "column": "rat"}, "Did you mean 'rate'"),
        ({"sql": "drop table items"}, "read-only"),
        ({"sql": "select 'many'"}, "must return a number"),
        ({"sql": "select 1", "printed": 0.5}, "in quotes"),
    ],
)
def test_broken_claims_are_bad_input(study, claim, message):
    with pytest.raises(InputError, match=message):
        study.gold(["no"]).load(claims=[{"id": "c", "printed": "1", **claim}])


def test_scores_that_cannot_coexist(study):
    study.gold(FORTY_SIXTY).add(
        "results",
        "system,precision,recall,f1,auc\nok,0.75,0.60,0.67,\nbad,0.75,0.60,0.70,\nodd,,,,0.9\n",
    )
    ok, bad, odd = rows(study.load(), "from rebuilt_results order by result_no")
    assert (ok["status"], ok["n_solutions"], ok["tp"], ok["fp"], ok["accuracy"]) == (
        "consistent",
        1,
        24,
        8,
        0.76,
    )
    assert (bad["status"], bad["n_solutions"], bad["tp"]) == ("inconsistent", 0, None)
    assert "f1" in bad["doubt"]
    assert odd["status"] == "untestable"


def test_unscored_items_other_averages_and_means(study):
    tp, fp, fn, tn = 40, 61, 45, 319
    honest = f"{(tp + tn) / 465:.4f},{tp / (tp + fp):.4f},{tp / (tp + fn):.4f}"
    study.gold(["yes"] * 87 + ["no"] * 383).add(
        "results",
        "system,n,aggregation,accuracy,precision,recall,f1\n"
        f"short,,,{honest},\nstated,465,,{honest},\nmean,,mean,{honest},\nspread,,,0.9 ± 0.1,0.1,0.1,\n"
        f"macro,,,,0.5000,{40 / 87:.4f},{(80 / 167 + 686 / 773) / 2:.4f}\n",
    )
    found = {row["system"]: row for row in rows(study.load(), "from rebuilt_results")}
    assert found["short"]["status"] == "inconsistent" and "smaller n (465" in found["short"]["note"]
    assert (found["stated"]["status"], found["stated"]["tp"]) == ("consistent", tp)
    assert found["mean"]["status"] == found["spread"]["status"] == "untestable"
    assert "f1 read as macro averages" in found["macro"]["note"]


TABLES = {
    "t.csv": "Table 2: results\n\nModel;Prec.;Recall;F1\nA_1 & co;0,75;0,60;0,67\n;;;\n",
    "percent.csv": "system,precision,recall,F1 (%)\nA_1 & co,75,60%,66.7\n",
    "t.md": "Table 2\n\n| **System** | P | R | F1 ↑ |\n|:--|--:|--:|--:|\n| A_1 & co | .75 | .60 | **.67** |\n",
    "t.tex": "\\begin{table}\\caption{R \\& D}\n\\begin{tabular}{@{}lp{1cm}cc@{}}\\toprule\n"
    " & \\multicolumn{3}{c}{Test} \\\\ \\cmidrule(lr){2-4}\nSystem & P & R & $F_1$ \\\\ \\midrule % note\n"
    "\\multicolumn{4}{l}{\\textit{Ours}} \\\\\n"
    "A\\_1 \\& co~\\cite{x} & 75.0 & \\underline{60.0} & \\textbf{66.7}$^{\\dagger}$ \\\\[2pt]\n\\bottomrule\\end{tabular}\\end{table}",
    "t.json": '[{"system": "A_1 & co", "precision": 0.75, "recall": 0.60, "f1": 0.67}]',
}


@pytest.mark.parametrize("name", TABLES)
def test_tables_as_they_are_pasted(study, name):
    built = study.gold(FORTY_SIXTY).add("results", TABLES[name], name).load()
    assert one(built, "select (system, tp, fp) from rebuilt_results") == ("A_1 & co", 24, 8)
    assert one(built, "select count(value) from printed_results") == 3


def test_a_row_on_a_slice_uses_that_slices_counts_and_floor(study):
    study.add(
        "gold",
        [{"item_id": n, "label": x, "half": n % 2} for n, x in enumerate(FORTY_SIXTY)],
        slices=["half"],
    )
    built = study.add(
        "results", "system,dimension,slice,n,f1,recall\nS,half,1,,0.50,0.50\nT,,,50,0.50,\n"
    ).load()
    assert one(built, "select (tp, fp, tn) from rebuilt_results where system = 'S'") == (10, 10, 20)
    assert keyed(built, "select system, floor from printed_scores where metric = 'f1'") == {
        "S": approx(4 / 7),
        "T": None,
    }


def test_a_bad_cell_is_placed(study):
    with pytest.raises(InputError, match="results.csv, line 3: f1 is 'high'"):
        study.gold(["no"]).add("results", "system,f1\nA,0.5\nB,high\n").load()


def scores_of(tp, fp, fn, tn):
    """Written out apart from the product's own definitions."""
    n = tp + fp + fn + tn

    def over(a, b):
        return a / b if b else 0

    f1, other = over(2 * tp, 2 * tp + fp + fn), over(2 * tn, 2 * tn + fp + fn)
    return {
        "accuracy": (tp + tn) / n, "precision": over(tp, tp + fp), "recall": over(tp, tp + fn), "f1": f1,
        "macro_f1": (f1 + other) / 2, "bias": (tp + fp) / n - (tp + fn) / n, "fp": fp,
        "weighted_f1": ((tp + fn) * f1 + (tn + fp) * other) / n, "specificity": over(tn, tn + fp),
        "mcc": over(tp * tn - fp * fn, ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)) ** 0.5),
    }  # fmt: skip


@st.composite
def printed_rows(draw, names):
    cells = [draw(st.integers(1, 14)) for _ in range(4)]
    digits, true = draw(st.integers(1, 3)), scores_of(*cells)
    chosen = draw(st.lists(st.sampled_from(names), min_size=1, max_size=4, unique=True))
    printed = {name: round(true[name], digits) for name in chosen}
    printed[chosen[0]] += draw(st.sampled_from([0, 0, 1, -3])) * 10**-digits
    return cells[0] + cells[2], cells[1] + cells[3], printed, 0.5 * 10**-digits


@settings(max_examples=150)
@given(printed_rows(list(scores_of(1, 1, 1, 1))), st.sampled_from([0, 0, 2]))
def test_search_equals_brute_force(row, n_unscored):
    positives, negatives, printed, half = row
    n = positives + negatives - n_unscored
    matrices = [
        (tp, fp, p - tp, n - p - fp)
        for p in range(max(n - negatives, 0), min(positives, n) + 1)
        for tp in range(p + 1)
        for fp in range(n - p + 1)
    ]
    fits = [
        m
        for m in matrices
        if all(abs(scores_of(*m)[k] - v) <= half + 1e-12 for k, v in printed.items())
    ]
    found = search({k: (v - half, v + half) for k, v in printed.items()}, positives, negatives, n)
    assert found.n_found == len(fits)
    assert found.example in (fits or [None])


@settings(max_examples=40)
@given(printed_rows(["accuracy", "precision", "recall", "f1", "specificity"]))
def test_search_agrees_with_mlscorecheck(row):
    positives, negatives, printed, half = row
    names = {
        "accuracy": "acc",
        "precision": "ppv",
        "recall": "sens",
        "f1": "f1p",
        "specificity": "spec",
    }
    theirs = check_1_testset_no_kfold(
        {"p": positives, "n": negatives},
        {names[k]: v for k, v in printed.items()},
        half,
        numerical_tolerance=1e-9,
    )
    ours = search(
        {k: (v - half, v + half) for k, v in printed.items()},
        positives,
        negatives,
        positives + negatives,
    )
    # It leaves out matrices on which a score is undefined; we read such a score as 0.
    if min(printed.values()) > half:
        assert (ours.n_found == 0) == theirs["inconsistency"]


def test_every_averaging_equals_scikit_learn():
    gold, said = [1] * 7 + [0] * 13, [1] * 4 + [0] * 3 + [1] * 5 + [0] * 8
    options = [*({"average": a} for a in ("macro", "weighted", "micro")), {"pos_label": 0}, {}]
    for average, keys in zip([*AVERAGINGS.values(), lambda score: score], options, strict=True):
        ours = [
            average(METRICS[name].formula)(Matrix(4, 5, 3, 8, 7, 13, 20))
            for name in ("precision", "recall", "f1")
        ]
        assert ours == approx(
            metrics.precision_recall_fscore_support(gold, said, **({"average": "binary"} | keys))[
                :3
            ]
        )


def test_a_million_items_are_searched_without_listing_matrices():
    # 160 billion matrices; accuracy and recall leave 201 values of tp with 1,001 of fp each.
    found = search(
        {"accuracy": (0.7995, 0.8005), "recall": (0.5995, 0.6005)}, 200_000, 800_000, 1_000_000
    )
    assert found.is_exhaustive and found.n_found == 201 * 1001


@pytest.mark.parametrize(
    ("name", "table", "status"),
    [
        ("t.csv", "system,precision,recall,f1\nS,75.3 (1.2),60.4 (0.8),66.1 (0.9)\n", "untestable"),
        (
            "t.tex",
            "system & P & R \\\\ S & $75.0_{2}$ & 60.4\\textsubscript{1.3} \\\\",
            "untestable",
        ),
        ("t.csv", "system,accuracy,f1,mcc,bias\nS,76.00,66.67,0.49,-0.08\n", "consistent"),
        ("t.csv", "system,accuracy,f1,bias\nS,77.0,70.9,-1.0\n", "consistent"),
    ],
)
def test_honest_tables_are_not_accused(study, name, table, status):
    built = study.gold(FORTY_SIXTY).add("results", table, name).load()
    assert one(built, "select status from rebuilt_results") == status


def test_a_row_that_fits_a_split_is_not_accused(study):
    found = [
        {"item_id": n, "label": x, "split": "train" if n > 99 else "test"}
        for n, x in enumerate(FORTY_SIXTY + ["no"] * 71)
    ]
    study.add("gold", found, split="split").add("results", "system,accuracy,f1\nS,0.7600,0.6667\n")
    row = one(study.load(), "from rebuilt_results")
    assert row["status"] == "untestable" and "split=test" in row["note"]


def test_a_misspelt_claim_says_so(study):
    claim = {
        "id": "c",
        "printed": "1",
        "view": "base_rates",
        "where": {"label": "yess"},
        "column": "rate",
    }
    assert "Did you mean 'yes'" in one(
        study.gold(["no"]).load(claims=[claim]), "select note from claims"
    )


@pytest.mark.parametrize("metric", METRICS)
def test_every_metric_is_held_to_the_predictions(study, metric):
    """The view and the search agree on each metric, and a row that misprints it is found."""
    gold, said = ["yes"] * 7 + ["no"] * 13, ["yes"] * 4 + ["no"] * 3 + ["yes"] * 5 + ["no"] * 8
    right = METRICS[metric].formula(Matrix(4, 5, 3, 8, 7, 13, 20))
    study.gold(gold).add(
        "predictions",
        [{"item_id": n, "system": s, "label": x} for s in "RW" for n, x in enumerate(said)],
    )
    wrong = right + (0.04 if METRICS[metric].is_rate else 1)
    built = study.add("results", f"system,{metric}\nR,{right:.3f}\nW,{wrong:.3f}\n").load()
    assert one(built, f"select {metric} from system_scores where system = 'R'") == approx(right)
    assert [f["key"].split("/")[1] for f in failures(built, "tables_match_predictions")] == ["W"]


def test_an_undefined_score_is_printed_as_0_or_1(study):
    said = [{"item_id": n, "system": s, "label": "yes"} for s in "RW" for n in range(4)]
    study.gold(["yes", "no"] * 2).add("predictions", said)
    built = study.add("results", "system,mcc,npv\nR,0.00,1.00\nW,0.30,0.80\n").load()
    assert [f["found"] for f in failures(built, "tables_match_predictions")] == ["no mcc, no npv"]
