"""The real benchmark, against figures recomputed with other libraries."""

import shutil

import labelaudit
import pytest
from pytest import approx
from studies import ROOT, failures, keyed, one, rows

MAIN = "task = 'stigma_present'"


def near(expected):
    return approx(expected, abs=5.01e-5)


@pytest.fixture(scope="module")
def built(real_data, tmp_path_factory):
    return labelaudit.load(
        "mh-stigma",
        data=real_data / "mh_stigma",
        db=tmp_path_factory.mktemp("mh") / "mh.duckdb",
        analyse=True,
    )


def test_base_rates_and_floors(built):
    expected = {
        "all": (470, 87, 0.3124), "batch1": (30, 4, 0.2353), "batch2": (120, 19, 0.2734),
        "batch3": (150, 53, 0.5222), "batch4": (170, 11, 0.1215), "now": (249, 38, 0.2648),
        "reddit": (221, 49, 0.3630), "adhd": (77, 13, 0.2889), "alcoholism": (78, 12, 0.2667),
        "autism": (78, 16, 0.3404), "bpd": (80, 20, 0.4), "depression": (79, 4, 0.0964),
        "schizophrenia": (78, 22, 0.44), "easy": (232, 22, 0.1732), "moderate": (190, 33, 0.2960),
        "hard": (48, 32, 0.8),
    }  # fmt: skip
    found = keyed(built, f"""
        select slice, (r.n_items, n_label, f1) from base_rates as r join baselines using (task, dimension, slice)
        where {MAIN} and label = 'yes' and predictor = 'always:yes'""")  # fmt: skip
    for name, figures in expected.items():
        assert found[name] == near(figures)
    whole = keyed(
        built,
        f"select predictor, (macro_f1, accuracy) from baselines where {MAIN} and slice = 'all'",
    )
    assert whole["always:yes"] == approx((0.156, 0.1851), abs=5e-4)
    assert whole["always:no"] == approx((0.449, 0.8149), abs=5e-4)
    errors = keyed(
        built, f"select slice, 1 - accuracy from baselines where {MAIN} and predictor = 'always:no'"
    )
    assert (errors["easy"], errors["hard"]) == approx((0.095, 0.667), abs=5e-4)
    shares = keyed(
        built, f"select slice, label, (n_label, class_share) from base_rates where {MAIN}"
    )
    assert shares["batch4", "no"] == (159, approx(159 / 383))
    assert shares["now*schizophrenia", "yes"][0] == 17
    assert one(
        built,
        f"select (n_negatives, n_contested) from contested_negatives where {MAIN} and slice = 'all'",
    ) == (383, 109)


def test_annotator_bias(built):
    found = keyed(
        built,
        f"select annotator, slice, (n_items, annotator_rate, gold_rate, bias) from annotator_bias where {MAIN} and label = 'yes'",
    )
    assert found["ann_1", "all"] == near((293, 0.3106, 0.2594, 0.0512))
    assert found["ann_2", "all"] == near((320, 0.3875, 0.2, 0.1875))
    assert found["ann_2", "batch3"] == near((150, 0.6667, 0.3533, 0.3133))
    assert found["ann_3", "all"] == near((121, 0.1818, 0.1653, 0.0165))
    assert found["ann_4", "all"] == near((467, 0.1328, 0.1820, -0.0493))


def test_agreement(built):
    pairs = keyed(built, f"""
        select slice[-1] || annotator_a[-1] || annotator_b[-1], (n_items, observed, gwet_ac1, cohen_kappa)
        from pair_agreement where {MAIN} and dimension = 'batch'""")  # fmt: skip
    assert pairs == {
        "213": near((120, 0.7, 0.5136, 0.2445)), "214": near((120, 0.6833, 0.5206, 0.1457)),
        "234": near((120, 0.85, 0.8049, 0.3606)), "312": near((150, 0.54, 0.081, 0.1882)),
        "314": near((150, 0.6933, 0.4912, 0.2308)), "324": near((150, 0.5533, 0.1133, 0.2357)),
        "412": near((21, 0.6667, 0.5385, -0.1951)), "414": near((21, 0.7619, 0.6703, 0.1463)),
        "424": near((170, 0.8529, 0.8196, 0.2162)),
    }  # fmt: skip
    whole = keyed(
        built, f"select coefficient, (value, se) from agreement where {MAIN} and slice = 'all'"
    )
    assert whole["pooled_kappa"][0] == near(0.2418)
    for name, figures in {
        "gwet_ac1": (0.590983, 0.032840), "fleiss_kappa": (0.252251, 0.040049),
        "conger_kappa": (0.313203, 0.035954), "brennan_prediger": (0.471212, 0.033651),
        "krippendorff_alpha": (0.251274, 0.037441),
    }.items():  # fmt: skip
        assert whole[name] == approx(figures, abs=5.1e-7)
    assert one(built, "select n_rating_pairs from task_sizes where task_no = 0") == 1022
    assert one(built, f"select count(value) from agreement where {MAIN} and slice = 'batch1'") == 0


def test_claims_and_printed_rows(built):
    statuses = keyed(
        built, "select status, list(claim order by claim) from claim_results group by 1"
    )
    assert statuses["mismatch"] == ["round2-retained"]
    assert {"slur-f1", "combined-f1"} < set(statuses["unverifiable"])
    assert {
        "random-absent",
        "round2-table19",
        "round3-ac1-2-4",
        "reddit-last-year",
        "annotator-rows",
    } < set(statuses["match"])
    found = {row["system"]: row for row in rows(built, "from rebuilt_results")}
    rules, definition = (
        found[f"Claude Sonnet 4.6, {name}"] for name in ("operational rules", "definition")
    )
    assert [rules[key] for key in ("tp", "f1", "bias", "rate_matched_f1")] == near(
        [31, 0.3758, -0.0191, 0.1750]
    )
    assert [definition[key] for key in ("tp", "accuracy", "f1")] == near([47, 0.6979, 0.3983])
    assert (rules["lift"], definition["lift"]) == approx((2.147, 1.704), abs=5e-4)
    assert found["DeepSeek V4 Flash, baseline"]["n_solutions"] == 74
    assert (found["Qwen2.5-7B LoRA"]["tp"], found["Qwen2.5-7B LoRA"]["fp"]) == (26, 55)
    assert found["Claude Sonnet 4.6, mean of five prompts"]["status"] == "untestable"
    assert keyed(built, "select printed, is_under_floor from printed_scores where metric = 'f1'") == {
        "0.302": True, "0.310": True, "0.266": True, "0.358": True, "0.447": False,
    }  # fmt: skip


def test_lexicons_and_text(built, real_data, study):
    danger = one(
        built, f"from lexicon_scores where {MAIN} and slice = 'all' and lexicon = 'danger'"
    )
    assert (danger["n_texts"], danger["n_hits"], danger["tp"], danger["floor_f1"]) == (
        249,
        44,
        5,
        near(0.2648),
    )
    assert one(
        built,
        f"select (n_without_text, n_positives, access) from text_coverage where {MAIN} and slice = 'reddit'",
    ) == (221, 49, "text on application")
    study.add(
        "gold",
        (real_data / "mh_stigma/labels_gold.csv").read_bytes(),
        text="text",
        columns={"label": "stigma_present"},
    )
    terms = ["dangerous", "violent", "kill", "murder", "threat", "attack"]
    listed = study.load(
        lexicons=[{"name": match, "match": match, "terms": terms} for match in ("word", "prefix")]
    )
    assert keyed(listed, "select lexicon, n_hits from lexicon_scores") == {
        "word": 24,
        "prefix": 42,
        "(any)": 42,
    }


def test_faults_that_the_review_missed(built):
    def ids(query):
        return [
            int(row["item_id"][5:])
            for row in rows(built, f"select distinct item_id from {query} order by 1")
        ]

    assert keyed(built, "select cell_format, count(*) from span_results group by 1") == {
        "json": 23,
        "python": 7,
        "unparsable": 6,
        "empty": 2,
    }
    assert ids("span_results where problem = 'unparsable'") == [191, 194, 250, 306, 416, 466]
    assert ids("span_results where problem = 'loose match'") == [142, 238, 422]
    assert ids("span_results where problem = 'no span'") == [104, 314]
    assert ids("fault_examples where subject in ('mode', 'domain')") == [182, 198, 308, 337]
    assert ids("fault_examples where subject = 'type'") == [381]
    assert ids("fault_examples where subject like 'public%'") == [272, 275, 286]
    assert keyed(built, "select rule, f1 from shortcuts where is_flagged") == approx(
        {"all lower case": 0.442, "batch3": 0.447}, abs=5e-4
    )
    assert keyed(built, "select item_a, item_b from near_duplicates") == {
        "stig_0129": "stig_0233",
        "stig_0161": "stig_0250",
    }
    assert ids("disagreements where task = 'stigma_present' and gold_share = 0") == [67]
    assert one(built, "select (slice, is_largest) from omitted_slices") == ("batch4", True)
    assert (
        "Claude Sonnet 4.6, definition; Claude Sonnet 4.6, operational rules"
        in failures(built, "base_rates")[0]["found"]
    )


def test_the_readme_shows_the_true_verdict(real_data, cli):
    result = cli("audit", "mh-stigma", "--data", real_data / "mh_stigma")
    assert result.status == 0 and len(result.out.splitlines()) <= 40
    for figure in (
        "231",
        "120",
        "F1 0.312; 3 systems",
        "+0.188",
        "0.820",
        "0.216",
        "open question",
    ):
        assert figure in result.out
    assert result.out in (ROOT / "README.md").read_text()
    assert cli("validate").status == 1


def test_editing_a_label_moves_the_figures(real_data, tmp_path):
    folder = shutil.copytree(
        real_data / "mh_stigma", tmp_path / "clone/data", copy_function=shutil.copyfile
    )
    gold = folder / "labels_gold.csv"
    gold.write_bytes(gold.read_bytes().replace(b"2024,bpd,batch3,yes", b"2024,bpd,batch3,no", 1))
    edited = labelaudit.load("mh-stigma", data=folder.parent)
    assert one(
        edited, f"select floor from floors where {MAIN} and slice = 'all' and metric = 'f1'"
    ) == approx(2 * 86 / (86 + 470))
    assert one(
        edited,
        f"select bias from annotator_bias where {MAIN} and slice = 'all' and annotator = 'ann_2' and label = 'yes'",
    ) == approx(61 / 320)
