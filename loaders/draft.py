"""Draft a commented manifest from a folder's files."""

import json
import re
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from ..engine.catalog import macros
from ..errors import InputError
from ..manifest import Manifest
from ..sections import File
from ..warehouse import new_session
from . import formats, guesses
from .guesses import Sample, is_named, is_number, label_key
from .reader import Reader
from .release import MANIFEST_NAME, Release

MAX_FILES = 40
SAMPLE_ROWS = 20_000
USUAL_HEADERS = ("item_id", "id", "item", "annotator", "label", "text")
POSITIVE = {"yes", "y", "true", "t", "1", "positive", "pos", "present"}
EXPORTS = {
    "mturk": {"HITId", "WorkerId"},
    "prodigy": {"_input_hash", "answer"},
    "label-studio": {"annotations", "data"},
}


class Draft:
    """A manifest as lines of text, and the labels met on the way."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.lines: list[str] = []
        self.labels: Counter[str] = Counter()

    def add(self, key: str, value: Any, unsure: str = "") -> None:
        def toml(part: Any) -> str:
            if isinstance(part, dict):
                return "{ " + ", ".join(f"{toml(k)} = {toml(v)}" for k, v in part.items()) + " }"
            return json.dumps(part, ensure_ascii=False).replace("\x7f", "\\u007f")

        if value:
            self.lines.append(f"{key} = {toml(value)}" + f"  # UNSURE: {unsure}" * bool(unsure))

    def comment(self, text: str) -> None:
        self.lines.append("# " + re.sub(r"[\x00-\x1f\x7f]", " ", text))

    def open(self, section: str, sample: Sample) -> None:
        self.lines += ["", section]
        self.add("path", sample.name)
        is_sure = bool(sample.item) and is_named(sample.item or "", guesses.ITEM)
        self.add(
            "item",
            sample.item or "_row",
            "" if is_sure else "which column, or columns, identify an item?",
        )

    def describe_items(self, sample: Sample, taken: set[str | None]) -> None:
        texts = [name for name in sample.texts if name not in taken]
        self.add(
            "text", next(iter(texts), None), "list several if an item has more" * (len(texts) > 1)
        )
        self.add("slices", sample.slices(taken), "keep those to break the figures down by")

    def collect_labels(self, sample: Sample, columns: list[str]) -> None:
        """From the whole file: a label that is missing from the list would be called a fault."""

        def shape(table: Any) -> str:
            cells = ", ".join(map(table.column, columns))
            return f"""select stripped(cell), count(*)
            from (select unnest([{cells}]) as cell from {table.sql})
                where stripped(cell) != '' group by 1 order by 2 desc, 1 limit 10001"""

        self.reader.store("_labels", File(path=[sample.name]), "labels", USUAL_HEADERS, shape)
        self.labels.update(dict(self.reader.connection.execute("from _labels").fetchall()))


def _sample(reader: Reader, name: str) -> Sample:
    table = reader.store(
        "_sample",
        File(path=[name]),
        "data",
        USUAL_HEADERS,
        lambda t: f"from {t.sql} limit {SAMPLE_ROWS}",
    )
    rows = reader.connection.execute("from _sample").fetchall()
    return Sample(
        name, {own: [row[place] or "" for row in rows] for place, own in enumerate(table.columns)}
    )


def _export(draft: Draft, sample: Sample, export: str) -> str:
    """Write the section for a tool's export, and return the task's name."""
    draft.lines += ["", "[annotations]"]
    draft.add("path", sample.name)
    draft.add("export", export)
    if export == "label-studio":
        draft.comment("UNSURE: name the task after the control's from_name, and list its labels.")
        controls = re.findall(r'"from_name":"([^"]+)"', "".join(sample.columns["annotations"][:50]))
        return min(controls, key=controls.count, default="label")
    answers = [name for name in sample.columns if name.startswith("Answer.") or name == "accept"]
    draft.add(
        "text", [name for name in sample.texts if name.startswith("Input.") or name == "text"]
    )
    if export == "mturk" and answers:
        draft.collect_labels(sample, answers[:1])
    return answers[0] if answers else "answer"


def _sections(draft: Draft, samples: list[Sample]) -> tuple[str, list[Sample]]:
    """Write [gold] and [annotations]. Returns the task's name and the files that were used."""
    for sample in samples:
        for export, columns in EXPORTS.items():
            if columns <= sample.columns.keys():
                return _export(draft, sample, export), [sample]
    samples = [sample for sample in samples if not _is_predictions(sample)]
    rated = [s for s in samples if s.annotator and s.label()[0]] + [
        s for s in samples if s.raters or s.vote_counts
    ]
    rated.sort(key=lambda s: is_named(s.name, guesses.GOLD))
    marks = next(
        (
            s
            for s in rated
            if s.annotator
            or s.label()[1] is False
            or len(samples) == 1
            or s.vote_counts
            or not is_named(s.name, guesses.GOLD)
        ),
        None,
    )
    others = [
        s
        for s in samples
        if s is not marks
        and not s.annotator
        and s.label(marks)[0]
        and (not marks or _shares_ids(s, marks))
    ]
    gold = max(
        others,
        key=lambda s: (is_named(s.name, guesses.GOLD), s.label(marks)[1], s.n_rows),
        default=None,
    )
    gold_column, is_sure = gold.label(marks) if gold else (None, False)
    if marks and not gold:
        own = marks.named(guesses.GOLD) or ([] if marks.annotator else marks.named("label|class"))
        gold, gold_column, is_sure = (marks, own[0], True) if own else (None, None, False)
    rating_column, is_named_so = marks.label(gold) if marks and marks.annotator else (None, True)
    if (
        marks
        and marks.annotator
        and gold is not marks
        and gold_column in marks.columns
        and not is_named_so
    ):
        rating_column = gold_column
    task = rating_column or gold_column or "label"
    taken = {
        gold_column,
        rating_column,
        *((marks.annotator, *marks.raters, *marks.vote_counts) if marks else ()),
    }
    if gold and gold_column:
        draft.open("[gold]", gold)
        draft.add("columns", {task: gold_column} if gold_column != task else None)
        if not is_sure:
            draft.comment(f"UNSURE: {gold_column!r} is taken to be the label.")
        draft.describe_items(gold, taken)
        draft.collect_labels(gold, [gold_column])
    if marks:
        draft.open("[annotations]", marks)
        draft.add("annotator", marks.annotator)
        draft.add(
            "annotators",
            marks.raters,
            "a column for each annotator? If they are only slots, add anonymous = true",
        )
        classes = (
            sorted(draft.labels)
            if len(draft.labels) == len(marks.vote_counts)
            else marks.vote_counts
        )
        classes = marks.vote_counts if set(classes) == set(marks.vote_counts) else classes
        draft.add(
            "counts",
            dict(zip(classes, marks.vote_counts, strict=True)),
            "does each label have the right column?",
        )
        if not gold:
            draft.describe_items(marks, taken)
            if not is_named_so:
                draft.comment(f"UNSURE: {rating_column!r} is taken to be the label.")
        if marks.vote_counts:
            draft.labels.update(classes)
        else:
            draft.collect_labels(marks, marks.raters or [task])
    if not gold and not marks:
        raise InputError(
            "no file here has a column that looks like labels; see docs/manifest.md to write the "
            "manifest"
        )
    return task, [sample for sample in (gold, marks) if sample]


def _is_predictions(sample: Sample) -> bool:
    return (
        bool(sample.named(guesses.SYSTEM))
        and not sample.annotator
        and is_named(sample.name, ".*(pred|run|output).*")
    )


def _shares_ids(ours: Sample, theirs: Sample) -> bool:
    return bool(
        ours.item
        and theirs.item
        and ours.values[ours.item].keys() & theirs.values[theirs.item].keys()
    )


def _task(draft: Draft, name: str) -> None:
    spellings: dict[str, str] = {}
    for label, _ in draft.labels.most_common():
        spellings.setdefault(label_key(label), label_key(label) if is_number(label) else label)
    labels = sorted(spellings.values())
    is_numeric = bool(labels) and all(map(is_number, labels))
    labels.sort(key=lambda label: float(label.replace(",", ".")) if is_numeric else 0)
    draft.lines += ["", "[[tasks]]"]
    draft.add("name", name)
    if len(labels) > guesses.MAX_LABELS or not labels:
        draft.add(
            "scale",
            "interval" if is_numeric else "nominal",
            "with no `labels`, any value is accepted",
        )
        return
    draft.add(
        "labels",
        labels,
        "these are the values found; remove typos, add unused points, put them in order",
    )
    if len(labels) == 2:
        known = [label for label in labels if label_key(label) in POSITIVE]
        rarer = min(labels, key=draft.labels.__getitem__)
        draft.add(
            "positive",
            known[0] if known else rarer,
            "" if known else "the rarer label is taken as positive",
        )
    elif is_numeric:
        draft.add("scale", "nominal", "ordinal or interval, if the numbers are not just codes")


def write_draft(folder: Path) -> tuple[Path, int]:
    """Returns the manifest's path, and how many things it is unsure of."""
    target = folder / MANIFEST_NAME
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    if target.exists() or target.is_symlink():
        raise InputError(f"{target} exists, and was left as it is")
    data_suffixes = {
        suffix for suffix, name in formats.SUFFIXES.items() if name not in ("markdown", "latex")
    }
    names = [
        path.relative_to(folder).as_posix()
        for pattern in ("[!.]*", "[!.]*/[!.]*")
        for path in sorted(folder.glob(pattern))
        if Path(path.name.lower().removesuffix(".gz")).suffix in data_suffixes
        and "gated" not in re.split(r"[\W_]", path.name)
    ]
    with tempfile.TemporaryDirectory() as scratch, new_session() as connection:
        connection.execute(macros())
        draft = Draft(
            Reader(
                connection, Release(Manifest.model_construct(remote=None), folder), Path(scratch)
            )
        )
        samples, problems = [], []
        for name in names[:MAX_FILES]:
            try:
                samples.append(_sample(draft.reader, name))
            except InputError as error:
                problems.append(str(error))
        if not samples:
            raise InputError(
                problems[0] if problems else f"{folder} has no CSV, TSV, JSON, Parquet or xlsx file"
            )
        draft.comment("Drafted by `labelaudit init`. Check each line marked as unsure.")
        draft.add("name", re.sub(r"[^\w-]+", "_", folder.resolve().name)[:100] or "release")
        task, used = _sections(draft, samples)
        _task(draft, task)
    for sample in filter(_is_predictions, samples):
        if task in sample.columns:
            draft.open("[[predictions]]", sample)
            draft.add("system", sample.named(guesses.SYSTEM)[0])
            used.append(sample)
    draft.lines.append("")
    for name in sorted(set(names) - {sample.name for sample in used}):
        draft.comment(f"UNSURE: {name} is not used.")
    for problem in problems:
        draft.comment(f"Could not read {problem}")
    draft.comment(
        "Next, add what the paper prints as [[claims]] and [[results]], and [[licences]]."
    )
    with target.open("x", encoding="utf-8") as file:
        file.write("\n".join(draft.lines) + "\n")
    return target, sum("# UNSURE" in line for line in draft.lines)
