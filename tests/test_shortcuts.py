"""Held-out shortcuts, base rates, row order, missing classes, boilerplate and leaks."""

import random

import pandas as pd
from sklearn.metrics import balanced_accuracy_score
from studies import BINARY, failures, keyed, one

WORDS = [f"{a}{b}{c}" for a in "bdfgklmprstv" for b in "aeiou" for c in "dgkmpsx"]
RELATIONS = ["entailment", "neutral", "contradiction"]


def phrase(rng, n_words):
    return " ".join(rng.sample(WORDS, n_words))


def discoveries(built):
    found = [finding for finding in failures(built) if finding["suite"] == "discovery"]
    return {finding["key"].removeprefix("discovery."): finding for finding in found}


def severities(found):
    return {key: finding["severity"] for key, finding in found.items()}


def test_a_mark_is_found_at_a_high_base_rate_and_a_column_is_a_note(study):
    rng, gold = random.Random(1), []
    for n in range(900):
        label = "yes" if rng.random() < 0.88 else "no"
        has_mark = rng.random() < (0.2 if label == "yes" else 0.75)
        gold.append({
            "item_id": n, "label": label, "text": phrase(rng, 12) + ("! x" if has_mark else ", x"),
            "site": "east" if rng.random() < (0.3 if label == "yes" else 0.7) else "west",
        })  # fmt: skip
    built = study.add("gold", gold, text="text", slices=["site"]).load(analyse=True)
    found, frame = discoveries(built), pd.DataFrame(gold)
    assert severities(found) == {
        "shortcuts:label/exclamation mark": "warning",
        "base_rates:label/site": "info",
    }
    score = balanced_accuracy_score(frame.label == "no", frame.text.str.contains("!"))
    assert f"accuracy {score:.3f}" in found["shortcuts:label/exclamation mark"]["message"]
    for site, rate in (frame.label == "yes").groupby(frame.site).mean().items():
        assert f"{rate:.1%} in site={site}" in found["base_rates:label/site"]["message"]


def test_only_a_held_out_score_is_set_against_systems(study):
    rng = random.Random(2)
    rates = [rng.choice([0.05, 0.6]) for _ in range(300)]
    gold = [
        {"item_id": n, "writer": n // 3, "label": "yes" if rng.random() < rates[n // 3] else "no"}
        for n in range(900)
    ]
    study.add("gold", gold, slices=["writer"]).add("results", "system,f1\nS,0.70\n")
    built = study.load(analyse=True)
    row, found = one(built, "from shortcuts"), discoveries(built)
    assert row["held_out_f1"] < 0.7 < row["f1"] and list(found) == ["base_rates:label/writer"]
    message = found["base_rates:label/writer"]["message"]
    assert f"F1 {row['held_out_f1']:.3f}" in message and "above" not in message


def test_fields_are_tried_alone_and_against_each_other(study):
    rng, gold = random.Random(3), []
    for n in range(600):
        row = {name: rng.choice(["no", "yes"]) for name in ("cue", "copy", "flip", "mark", "none")}
        premise = phrase(rng, 14).split()
        words = rng.sample(premise, 5) if row["copy"] == "yes" else phrase(rng, 5).split()
        is_negated = rng.random() < 0.5
        words.append("zzz" if row["cue"] == "yes" else rng.choice(WORDS))
        words.append("not" if is_negated != (row["flip"] == "yes") else rng.choice(WORDS))
        premise.append("nor" if is_negated else rng.choice(WORDS))
        premise[0] += "!" if row["mark"] == "yes" else ","
        gold.append(row | {"item_id": n, "premise": " ".join(premise), "reply": " ".join(words)})
    tasks = [BINARY | {"name": name} for name in ("cue", "copy", "flip", "mark", "none")]
    built = study.add("gold", gold, text=["premise", "reply"]).load(analyse=True, tasks=tasks)
    found = discoveries(built)
    assert severities(found) == {
        # A reply may be meant to give its label.
        "shortcuts:cue/words in reply": "info",
        "shortcuts:copy/word overlap of premise and reply": "warning",
        "shortcuts:flip/mismatch of negation between premise and reply": "warning",
        "shortcuts:mark/exclamation mark": "warning",
    }
    assert "in premise alone" in found["shortcuts:mark/exclamation mark"]["message"]


def test_a_hypothesis_that_gives_its_label_is_a_warning(study):
    rng, gold = random.Random(4), []
    for n, label in enumerate(rng.choices(RELATIONS, k=400)):
        last = "zzz" if label == "neutral" and rng.random() < 0.7 else rng.choice(WORDS)
        gold.append(
            {"item_id": n, "a": phrase(rng, 12), "b": f"{phrase(rng, 5)} {last}", "label": label}
        )
    built = study.scale(RELATIONS).add("gold", gold, text=["a", "b"]).load(analyse=True)
    assert severities(discoveries(built)) == {"shortcuts:label/words in b": "warning"}


def test_labels_that_follow_rows_or_ids_are_notes(study):
    rng, gold = random.Random(5), []
    for n, number in enumerate(rng.sample(range(400), 400)):
        batch = n // 100
        is_yes = {
            "sorted": n % 200 < 60,
            "turns": n % 2,
            "numbered": number < 150,
            "odd": number % 2,
            "batched": rng.random() < [0.1, 0.8, 0.2, 0.7][batch],
            "none": rng.random() < 0.3,
        }
        labels = {task: "yes" if value else "no" for task, value in is_yes.items()}
        gold.append(labels | {"item_id": f"q{number}", "batch": batch})
    tasks = [BINARY | {"name": name} for name in labels]
    built = study.add("gold", gold, slices=["batch"]).load(analyse=True, tasks=tasks)
    found = failures(built, "row_order")
    assert {finding["severity"] for finding in found} == {"info"}
    assert sorted(finding["message"].split(",")[0] for finding in found) == [
        "Position in the file predicts sorted",
        "Position in the file predicts turns",
        "The item id predicts numbered",
        "The item id predicts odd",
    ]


def test_classes_that_a_split_lacks(study):
    rng, gold = random.Random(6), []
    for n in range(600):
        split = ["train_a", "train_b", "train_b", "dev", "test"][n % 5]
        is_test = split == "test"
        gold.append({
            "item_id": n, "split": split,
            "unseen": rng.choice("abcd" if is_test else "abc"),
            "untested": rng.choice("abc" if is_test else "abcd"),
            "rare": "d" if n == 0 else rng.choice("abc"),
            "zero_shot": rng.choice("efgh" if is_test else "abcd"),
            "pooled": rng.choice("abc" if split == "train_a" else "abcd"),
        })  # fmt: skip
    tasks = [{"name": name, "labels": list("abcdefgh")} for name in list(gold[0])[2:]]
    found = discoveries(study.add("gold", gold, slices=["split"]).load(tasks=tasks))
    assert severities(found) == {
        "missing_class:unseen": "warning",
        "missing_class:untested": "warning",
        "missing_class:rare": "info",
        "missing_class:zero_shot": "info",
    }
    n_unseen = sum(row["unseen"] == "d" for row in gold)
    assert found["missing_class:unseen"]["message"] == (
        f'Class "d" of unseen has {n_unseen} items, and none in split=train_a or split=train_b, '
        "so no model can learn it. A class is also missing from split=dev."
    )


def test_boilerplate_and_a_deciding_word_make_no_duplicates(study):
    rng = random.Random(7)
    openings = [phrase(rng, 30) for _ in range(3)]
    gold = [
        {"item_id": n, "text": f"{openings[n % 3]}: {phrase(rng, 14)}", "label": label}
        for n, label in enumerate(rng.choices(["no", "yes"], k=120))
    ]
    gold[1] |= {"text": gold[0]["text"] + " too", "label": gold[0]["label"]}
    gold[3] |= {"text": gold[2]["text"] + " good", "label": "yes"}
    gold[2] |= {"text": gold[2]["text"] + " bad", "label": "no"}
    built = study.add("gold", gold, text="text").load(analyse=True)
    assert keyed(built, "select item_a, item_b, is_contrast from near_duplicates") == {
        ("0", "1"): False,
        ("2", "3"): True,
    }
    assert severities(discoveries(built)) == {"duplicates:repeat": "info"}


def test_a_leak_is_a_share_of_the_test_split_for_each_field(study):
    rng = random.Random(8)
    gold = [
        {"item_id": n, "split": "train" if n < 100 else "test", "label": "no",
         "task": "Answer this", "context": phrase(rng, 25), "question": phrase(rng, 4)}
        for n in range(150)
    ]  # fmt: skip
    # More copies of one text than are ever paired with it.
    for row in gold[100:112]:
        row |= {"context": gold[0]["context"].upper(), "question": gold[0]["question"]}
    for row, seen in zip(gold[112:115], gold[1:], strict=False):
        row |= {"context": seen["context"] + " too", "question": seen["question"]}
    for row, seen in zip(gold[115:120], gold[10:], strict=False):
        row |= {"context": seen["context"], "question": seen["question"][:3]}
    study.add("gold", gold, text=["task", "context", "question"], slices=["split"])
    built = study.load(analyse=True)
    assert keyed(built, "select field, (n_items, n_exact, n_near, is_stock) from split_leaks") == {
        None: (50, 12, 3, False),
        "task": (50, 50, 0, True),
        "context": (50, 17, 3, False),
        "question": (50, 15, 0, False),
    }
    leak = discoveries(built)["duplicates:leak"]
    assert leak["severity"] == "warning" and leak["message"].startswith(
        "Items of split=test seen in training: 24.0% exactly (12 of 50) and 6.0% nearly; "
        "context alone, 34.0% exactly (17 of 50) and 6.0% nearly; question alone, 30.0%"
    )
