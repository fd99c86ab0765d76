"""One synthetic study, laid out in the many ways that real releases are."""

import json
import random

RNG = random.Random(12)
WORDS = ["".join(RNG.choices("bcdfglmnprstaeiou", k=6)) for _ in range(300)]
MOODS, PEOPLE, N = ["angry", "calm", "sad"], ["ann1", "ann2", "ann3"], 60
TEXTS = [" ".join(RNG.choices(WORDS, k=9)) for _ in range(N)]
GOLD = [RNG.choice(MOODS) for _ in range(N)]
SAID = [[gold if RNG.random() < 0.8 else RNG.choice(MOODS) for _ in PEOPLE] for gold in GOLD]
TOPICS = [RNG.choice(["sport", "food"]) for _ in range(N)]
ITEMS = range(N)


def long(item="post_id", who="worker_id", label="mood", people=PEOPLE, **extra):
    return [
        {item: f"p{n}", who: person, label: SAID[n][k]}
        | {name: value(n, k) for name, value in extra.items()}
        for k, person in enumerate(people)
        for n in ITEMS
    ]


def each_item(items=ITEMS, **columns):
    return [{name: value(n) for name, value in columns.items()} for n in items]


def wide(names, **extra):
    return each_item(
        id=str,
        text=TEXTS.__getitem__,
        **{name: lambda n, k=k: SAID[n][k] for k, name in enumerate(names)},
        **extra,
    )


def gold(items=ITEMS, label="label", **extra):
    return each_item(items, text=TEXTS.__getitem__, **{label: GOLD.__getitem__}, **extra)


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def lines(rows, separator="\t"):
    return "".join(separator.join(map(str, row.values())) + "\n" for row in rows)


def batch():
    """Three items on each row of a Mechanical Turk batch."""
    return [
        {"HITId": f"H{first}", "WorkerId": who, "AssignmentStatus": "Approved"}
        | {f"Input.text_{slot}": TEXTS[first + slot] for slot in range(3)}
        | {f"Answer.mood_{slot}": SAID[first + slot][k] for slot in range(3)}
        for first in range(0, N, 3)
        for k, who in enumerate(PEOPLE)
    ]


def text(n, k=None):
    return TEXTS[n]


def keyed_by_item(items):
    return json.dumps({
        str(place): {"text": TEXTS[n], "annotators": ",".join(PEOPLE), "annotations": ",".join(SAID[n]), "hard_label": GOLD[n]}
        for place, n in enumerate(items)
    })  # fmt: skip


# Each layout's files, whether it has gold, and its number of annotators. None means no ratings.
LAYOUTS = {
    "long": ({"raw/votes.csv": long()}, False, 3),
    "long, with gold in it": ({"a.csv": long(truth=lambda n, k: GOLD[n])}, True, 3),
    "long, beside gold": ({"a.csv": long(), "b.csv": gold(post_id="p{}".format)}, True, 3),
    "long, with attributes and a counter": (
        {"a.csv": long(who="user_id", gender=lambda n, k: "mf"[k % 2], trial=lambda n, k: (n * 7 + k) % 12, text=text)}, False, 3),
    "long, with odd names": ({"a.csv": long("thing", "made_it", "vibe")}, False, 3),
    "long, with people as items": ({"a.csv": long("participant_id", "rater", "rating")}, False, 3),
    "long, keyed by text": ({"a.csv": [{k: v for k, v in row.items() if k != "post_id"} for row in long(sentence=text)]}, False, 3),
    "long, keyed by prompt and model": (
        {"a.csv": [{k: v for k, v in row.items() if k != "post_id"} for row in long(prompt_id=lambda n, k: n // 2, model=lambda n, k: "xy"[n % 2], output=text)]}, False, 3),
    "long, with no header": ({"a.txt": lines(long())}, False, 3),
    "long, with spaces": ({"a.txt": lines(long(), " ")}, False, 3),
    "long, with nobody named": ({"a.csv": [{"id": row["post_id"], "mood": row["mood"]} for row in long()]}, False, 0),
    "long, beside a Croissant file": ({"a.csv": long(), "croissant.json": '{"recordSet": [{"name": "a"}]}'}, False, 3),
    "wide": ({"a.csv": wide(["rater_1", "rater_2", "rater_3"])}, False, 3),
    "wide, with gold": ({"a.csv": wide(["label1", "label2", "label3"], gold_label=lambda n: GOLD[n].upper())}, True, 3),
    "wide, with first names": ({"a.csv": wide(["Alice", "Bob", "Majid"])}, False, 3),
    "slots": ({"a.csv": wide(["label_1", "label_2", "label_3"], **{f"worker_{k + 1}": lambda n, k=k: PEOPLE[k] for k in range(3)})}, False, 3),
    "counts": ({"a.csv": each_item(text=text, **{m: lambda n, m=m: SAID[n].count(m) for m in MOODS})}, False, 0),
    "counts, with coded gold": (
        {"a.csv": each_item(text=text, total=lambda n: 3, **{f"n_{m}": lambda n, m=m: SAID[n].count(m) for m in MOODS}, **{"class": lambda n: MOODS.index(GOLD[n])})}, True, 0),
    "a list of labels": ({"a.jsonl": jsonl(gold(label="gold_label", annotator_labels=SAID.__getitem__))}, True, 0),
    "a Python list": ({"a.csv": each_item(text=text, ratings=SAID.__getitem__)}, False, 0),
    "a list of objects": (
        {"a.json": json.dumps({"data": each_item(id=str, text=text, votes=lambda n: [{"by": p, "label": s} for p, s in zip(PEOPLE, SAID[n], strict=True)])})}, False, 3),
    "keyed by annotator": ({"a.jsonl": jsonl(each_item(text=text, annotations=lambda n: dict(zip(PEOPLE, SAID[n], strict=True))))}, False, 3),
    "keyed by annotator, then item": ({"a.json": json.dumps({p: {f"p{n}": SAID[n][k] for n in ITEMS} for k, p in enumerate(PEOPLE)})}, False, 3),
    "ids that restart in each split": ({"x_train.json": keyed_by_item(range(40)), "x_dev.json": keyed_by_item(range(40, N))}, True, 3),
    "items in columns": (
        {"form.csv": [{"Timestamp": f"2024/02/0{k + 1} 10:00:00", "Name": p} | {f"{TEXTS[n]}?": SAID[n][k] for n in ITEMS} for k, p in enumerate(PEOPLE)]}, False, 3),
    "several items on a row": ({"batch.csv": batch()}, False, 3),
    "a file for each annotator": ({f"{name}.csv": each_item(id=str, text=text, label=lambda n, k=k: SAID[n][k]) for k, name in enumerate(["ines", "omar", "wei"])}, False, 3),
    "a folder for each annotator": ({f"{p}/done.csv": each_item(id=str, label=lambda n, k=k: SAID[n][k]) for k, p in enumerate(PEOPLE)}, False, 3),
    "splits": ({"d/train.csv": gold(range(30), id=lambda n: n), "d/dev.csv": gold(range(30, 45), id=lambda n: n - 30), "d/test.csv": gold(range(45, N), id=lambda n: n - 45)}, True, None),
    "splits, and all of them again": ({"train.csv": gold(range(40)), "test.csv": gold(range(40, N)), "all.csv": gold()}, True, None),
    "one table in two formats": ({"a.csv": gold(), "a.jsonl": jsonl(gold())}, True, None),
    "labels beside texts": ({"labels.txt": "".join(f"{MOODS.index(g)}\n" for g in GOLD), "text.txt": "\n".join(TEXTS), "mapping.txt": "\n".join(MOODS)}, True, None),
    "a class before each text": ({"a.txt": "".join(f"__label__{g} {t}\n" for g, t in zip(GOLD, TEXTS, strict=True))}, True, None),
    "arrays under each split": ({"a.json": json.dumps({s: [[TEXTS[n], GOLD[n]] for n in own] for s, own in (("train", range(40)), ("test", range(40, N)))})}, True, None),
    "a column for each class": ({"a.csv": each_item(text=text, **{m: lambda n, m=m: int(GOLD[n] == m) for m in MOODS})}, True, None),
    "a file for each annotator, and one of gold": (
        {f"{p}.csv": each_item(id=str, label=lambda n, k=k: SAID[n][k]) for k, p in enumerate(PEOPLE)} | {"gold.csv": each_item(id=str, label=GOLD.__getitem__)}, True, 3),
    "numbered labels beside `label`": ({"a.csv": wide(["label0", "label1", "label2"], label=GOLD.__getitem__)}, True, 3),
    "lists within lists": (
        {"a.jsonl": jsonl({"parts": each_item(range(first, first + 3), text=text, answers=lambda n: [{"worker_id": p, "response": s} for p, s in zip(PEOPLE, SAID[n], strict=True)])} for first in range(0, N, 3))}, False, 3),
    "splits in folders of their own": ({"data/posts_train.csv": gold(range(40)), "held_out/posts_test.csv": gold(range(40, N))}, True, None),
    "a folder for each source": (
        {f"{source}/a.csv": gold(own, id=str, year=lambda n: 2000 + n % 2) for source, own in (("blogs", range(55)), ("forums", range(55, N)))}, True, None),
    "ids and words, with no header": ({"a.csv": "".join(f"{5723429782550487 + 97 * n},{GOLD[n]}\n" for n in ITEMS)}, True, None),
    "pairs of ids": ({"a.csv": each_item(claim_id=lambda n: f"c{n // 4}", source_id=lambda n: f"s{n % 4}", label=GOLD.__getitem__)}, True, None),
    "bare words": ({"labels.txt": "\n".join(GOLD)}, True, None),
    "a test split with more columns": ({"train.csv": gold(range(40)), "test.csv": gold(range(40, N), hard=lambda n: n % 2)}, True, None),
    "gold, with other columns": ({"a.csv": gold(gender=lambda n: "mf"[n % 2], topic=TOPICS.__getitem__, length=lambda n: n % 5)}, True, None),
}  # fmt: skip
