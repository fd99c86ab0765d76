"""Lexicons, spans, shortcuts, duplicates and the review queue."""

import random
import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn.metrics import average_precision_score
from studies import clean_rows, failures, keyed, one, rows


def with_texts(study, texts, labels=None, **keys):
    labels = labels or ["no"] * len(texts)
    found = [{"item_id": n, "text": text, "label": labels[n]} for n, text in enumerate(texts)]
    return study.add("gold", found, text="text", **keys)


def test_words_prefixes_and_phrases(study):
    texts = [
        "A KILLER's skill",
        "kill.",
        "Mental\n illness",
        "mental, illness",
        "c++ (a.b)",
        "axb c",
        "é kill_x éte",
        "精神病患者",
        "don’t",
    ]
    terms = [
        "kill",
        "kill*",
        "mental illness",
        "mental ill*",
        "c++",
        "a.b",
        "te",
        "精神病",
        "don't",
        "(",
        "'; drop",
    ]
    built = with_texts(study, texts).load(lexicons=[{"name": "all", "terms": terms}])
    assert keyed(built, "select term, string_agg(item_id, '' order by item_id) from lexicon_hits group by 1") == {
        "kill": "1", "kill*": "016", "mental illness": "2", "mental ill*": "2", "c++": "4", "a.b": "4",
        "精神病": "7", "don't": "8", "(": "4",
    }  # fmt: skip


def test_lexicon_hits_equal_a_regular_expression(study):
    gold, _ = clean_rows()
    terms = sorted({word for row in gold[:5] for word in re.findall("[a-z]{3,}", row["text"])})
    lexicons = [
        {"name": "words", "terms": terms[::9]},
        {"name": "stems", "terms": [t[:3] for t in terms[1::9]], "match": "prefix"},
    ]
    patterns = {
        "words": rf"\b({'|'.join(lexicons[0]['terms'])})\b",
        "stems": rf"\b({'|'.join(lexicons[1]['terms'])})",
    }
    patterns["(any)"] = "|".join(patterns.values())
    found = rows(
        study.add("gold", gold, text="text").load(lexicons=lexicons), "from lexicon_scores"
    )
    assert len(found) == 3
    for row in found:
        hits = [
            r["label"] == "yes"
            for r in gold
            if re.search(patterns[row["lexicon"]], r["text"].lower())
        ]
        assert (row["n_hits"], row["precision"]) == (len(hits), approx(np.mean(hits)))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("l.txt", "\ufeff# note\r\nbad\r\n\r\n Worse \r\n"),
        ("l.csv", "Our list\n\n TERM ;note\nbad;x\nworse;\n;\n"),
        ("l.csv", "term\nbad\nworse\n"),
    ],
)
def test_lexicon_files(study, name, content):
    study.write(name, content)
    built = with_texts(study, ["bad", "worse", "term note"]).load(
        lexicons=[{"name": "l", "path": name}]
    )
    assert one(built, "select n_hits from lexicon_scores") == 2


def test_span_problems(study):
    spans = [
        '["big dog"]',
        "['big dog']",
        '["big dog',
        '["Big, dog"]',
        '["cat"]',
        "",
        "[]",
        "a big",
    ]
    found = [
        {"item_id": n, "text": "a big dog", "label": "yes", "span": span}
        for n, span in enumerate(spans)
    ]
    built = study.add("gold", found, text="text", span="span").load()
    assert [row["problem"] for row in rows(built, "from span_results order by item_id")] == [
        None, "mixed format", "unparsable", "loose match", "not in text", "no span", "no span", None,
    ]  # fmt: skip


def planted(study):
    gold, _ = clean_rows(rate=0.15)
    for row in gold[::6] + gold[3::12]:
        row |= {"label": "yes", "text": row["text"] + " zebra"}
    return study.add("gold", gold, text="text", slices=["batch", "source"]), pd.DataFrame(gold)


def test_a_planted_shortcut_and_word_are_found(study):
    study, gold = planted(study)
    built = study.add("results", "system,f1\nweak,0.60\nstrong,0.95\n").load(analyse=True)
    row = one(built, "from shortcuts where feature = 'batch'")
    is_yes, in_batch = gold.label == "yes", gold.batch == "b0"
    assert (row["rule"], row["is_flagged"]) == ("b0", True)
    assert row["f1"] == approx(2 * (is_yes & in_batch).sum() / (is_yes.sum() + in_batch.sum()))
    assert failures(built, "base_rates")[0]["found"].endswith("above 1 reported system: weak")
    word = one(
        built, "from label_words join word_tests using (task, label, word) where is_significant"
    )
    assert word["word"] == "zebra"
    exact = stats.fisher_exact(
        pd.crosstab(gold.text.str.contains("zebra"), is_yes), alternative="greater"
    )
    assert one(built, "select p_value from word_tests where word = 'zebra'") == approx(exact.pvalue)


def test_a_column_tied_to_the_labels_by_design_is_not_flagged(study):
    built = planted(study)[0].load(analyse=True, design={"tied_to_labels": ["batch"]})
    assert one(
        built, "select (is_by_design, is_flagged) from shortcuts where feature = 'batch'"
    ) == (True, False)


def test_copies_of_a_text_are_one_piece_of_evidence(study):
    gold = [
        row | {"item_id": f"{row['item_id']}.{n}"}
        for row in clean_rows(n_items=30)[0]
        for n in range(20)
    ]
    built = study.add("gold", gold, text="text", slices=["batch", "source"]).load(analyse=True)
    assert rows(built, "from shortcuts where is_flagged") == []


def test_duplicates_conflicts_and_leaks(study):
    gold, _ = clean_rows(n_items=60)
    long = " ".join(row["text"] for row in gold[50:]).split()
    gold = [row | {"split": "train", "label": "no", "group": row["item_id"]} for row in gold[:50]]
    gold[1] |= {"text": f"  {gold[0]['text'].upper()}!", "label": "yes"}
    gold[3] |= {"text": f"So {gold[2]['text']} then", "split": "test"}
    gold[4]["text"], gold[5]["text"] = " ".join(long[:120]), " ".join(long[85:])
    gold[7] |= {"text": gold[6]["text"], "group": "i6"}
    built = study.add("gold", gold, text="text", split="split").load(
        analyse=True, design={"text_group": "group"}
    )
    assert keyed(
        built,
        "select item_a, item_b, (kind, has_conflict, crosses_splits, is_by_design) from near_duplicates",
    ) == {
        ("i0", "i1"): ("exact", True, False, False),
        ("i2", "i3"): ("near", False, True, False),
        ("i4", "i5"): ("passage", False, False, False),
        ("i6", "i7"): ("exact", False, False, True),
    }
    assert [finding["key"].split(":")[1] for finding in failures(built, "duplicates")] == [
        "leak",
        "conflict",
        "passage",
    ]


def test_a_thousand_copies_give_a_linear_number_of_pairs_and_a_template_none(study):
    base = clean_rows(n_items=1)[0][0]["text"]
    built = with_texts(study, [f"{base} v{n}" for n in range(1000)] + ["same"] * 1000).load(
        analyse=True
    )
    assert (
        one(
            built,
            "select count(distinct item) from (select unnest([item_a, item_b]) as item from near_duplicates)",
        )
        == 1000
    )
    assert one(built, "select count(*) from near_duplicates") <= 8 * 1000


def test_wrong_labels_are_ranked_as_well_as_by_crowd_kit(study):
    from crowdkit.aggregation import DawidSkene

    ours, theirs = [], []
    for seed in range(8):
        rng, labels = random.Random(seed), list("abcd")[: 2 + seed % 3]
        skills = [rng.uniform(0.2, 0.9) for _ in range(12)]
        truth = rng.choices(labels, range(len(labels), 0, -1), k=600)
        gold = [
            rng.choice([y for y in labels if y != x]) if rng.random() < 0.08 else x for x in truth
        ]
        marks = pd.DataFrame(
            {
                "item_id": str(n),
                "annotator": who,
                "label": x if rng.random() < skills[who] else rng.choice(labels),
            }
            for n, x in enumerate(truth)
            for who in rng.sample(range(12), 3 + seed % 3)
        )
        built = (
            study.scale(labels)
            .gold(gold)
            .add("annotations", marks.to_dict("records"))
            .load(analyse=True)
        )
        doubt = keyed(built, "select item_id, p_gold_wrong from review_queue")
        fitted = DawidSkene(n_iter=100).fit_predict_proba(
            marks.set_axis(["task", "worker", "label"], axis=1)
        )
        is_wrong = np.array(gold) != truth
        ours.append(average_precision_score(is_wrong, [doubt.get(str(n), 0) for n in range(600)]))
        theirs.append(
            average_precision_score(
                is_wrong, [1 - fitted.loc[str(n), x] for n, x in enumerate(gold)]
            )
        )
    print(
        f"average precision: ours {np.mean(ours):.3f}, crowd-kit {np.mean(theirs):.3f}",
        np.round(ours, 3),
        np.round(theirs, 3),
    )
    assert np.mean(ours) >= np.mean(theirs)


def test_confusions_are_estimated_without_gold(study):
    _, marks = clean_rows(n_items=600)
    for row in marks[::6]:
        row["label"] = "no"
    built = study.add("annotations", marks).load(analyse=True)
    recall = keyed(
        built,
        "select annotator, probability from annotator_confusion where true_label = 'yes' and label = 'yes'",
    )
    assert recall == approx({"A": 0.49, "B": 0.97, "C": 0.97}, abs=0.07)


def test_what_counts_as_the_same_text(study):
    gold, _ = clean_rows(n_items=3)
    chinese = "".join(chr(0x4E00 + 7 * n) for n in range(60))
    fields = [
        (gold[0]["text"], "it rains"), (gold[0]["text"], "dogs bark"), ("great 😀", ""), ("great 😡", ""),
        (chinese, ""), (chinese[:-1] + "的", ""), ("Same, words", "x"), ("same words", "x"),
    ]  # fmt: skip
    found = [
        {"item_id": n, "p": p, "h": h, "label": "no", "split": "train"}
        for n, (p, h) in enumerate(fields)
    ]
    found[-1] |= {"label": "", "split": "test"}
    built = study.add("gold", found, text=["p", "h"], slices=["split"]).load(analyse=True)
    assert keyed(built, "select item_a, (kind, crosses_splits) from near_duplicates") == {
        "4": ("near", False),
        "6": ("exact", True),
    }


def test_a_shortcut_is_flagged_under_a_floor_near_one(study):
    found = [{"item_id": n, "src": n < 24, "label": "no" if n < 24 else "yes"} for n in range(300)]
    assert one(
        study.add("gold", found, slices=["src"]).load(analyse=True),
        "select is_flagged from shortcuts",
    )
