"""Small synthetic releases for the tests."""

import csv
import json
import random
import sys
from pathlib import Path
from typing import NamedTuple

import labelaudit
import tomli_w
from labelaudit.warehouse.opening import reading
from labelaudit.warehouse.rows import records

ROOT = Path(__file__).parent.parent
COMMAND = str(Path(sys.executable).with_name("labelaudit"))
BINARY = {"name": "label", "labels": ["no", "yes"], "positive": "yes"}


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def rows(built, query):
    with reading(warehouse=built.path) as connection:
        return records(connection, query)


def one(built, query):
    (row,) = rows(built, query)
    return row if len(row) > 1 else next(iter(row.values()))


def keyed(built, query):
    """The last column, by the others."""
    found = [tuple(row.values()) for row in rows(built, query)]
    return {row[0] if len(row) == 2 else row[:-1]: row[-1] for row in found}


def failures(built, check=None):
    found = built.validate()
    assert "crashed" not in set(found.status), found[found.status == "crashed"].message.tolist()
    found = found[found.status == "fail"]
    return (found[found.check == check] if check else found).to_dict("records")


class Study:
    """A folder of files, and a manifest that grows as they are added."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        self.manifest = {"name": "study", "tasks": [dict(BINARY)]}

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str | bytes):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            return path
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list({key: None for row in content for key in row}))
            writer.writeheader()
            writer.writerows(content)
        return path

    def add(self, section, content, path=None, **keys):
        entry = {"path": path or f"{section}.csv", **keys}
        self.write(entry["path"], content)
        if section in ("predictions", "results", "scorers", "lexicons"):
            self.manifest.setdefault(section, []).append(entry)
        else:
            self.manifest[section] = entry
        return self

    def gold(self, labels, **keys):
        return self.add(
            "gold", [{"item_id": n, "label": label} for n, label in enumerate(labels)], **keys
        )

    def rated(self, **by_annotator):
        found = [
            {"item_id": n, "annotator": who, "label": label}
            for who, labels in by_annotator.items()
            for n, label in enumerate(labels)
        ]
        return self.add("annotations", found)

    def scale(self, labels, scale="nominal", **keys):
        self.manifest["tasks"] = [{"name": "label", "labels": list(labels), "scale": scale, **keys}]
        return self

    def save(self, **keys):
        self.manifest |= keys
        self.write("labelaudit.toml", tomli_w.dumps(self.manifest))
        return self.folder

    def load(self, analyse=False, db=None, **keys):
        return labelaudit.load(
            self.save(**keys), db=db or self.folder / "study.duckdb", analyse=analyse
        )


def flipped(label):
    return "no" if label == "yes" else "yes"


def clean_rows(seed=0, n_items=240, rate=0.35, noise=0.03):
    """Gold and three good annotators, with nothing tied to the label."""
    rng = random.Random(seed)
    words = ["".join(rng.choices("bcdfglmnprstaeiou", k=rng.randint(3, 8))) for _ in range(400)]
    gold, marks = [], []
    for n in range(n_items):
        label = "yes" if rng.random() < rate else "no"
        text = " ".join(rng.choices(words, k=rng.randint(12, 30))) + rng.choice(
            [".", "?", "!", "", " 7."]
        )
        gold.append({
            "item_id": f"i{n}", "batch": f"b{n % 3}", "source": rng.choice("pqrs"), "label": label,
            "text": rng.choice([text, text.capitalize()]),
        })  # fmt: skip
        marks += [
            {"item_id": f"i{n}", "annotator": who, "batch": f"b{n % 3}", "order": n,
             "label": flipped(label) if rng.random() < noise else label}
            for who in "ABC"
        ]  # fmt: skip
    return gold, marks
