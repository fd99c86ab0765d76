"""Draft a commented manifest from a folder's files."""

import json
import re
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..loaders.files.columns import Plan
from ..loaders.files.exports import label_studio
from ..loaders.files.one_file import SUFFIXES
from ..loaders.files.reader import Reader
from ..loaders.sources.release import MANIFEST_NAME, Release
from ..manifest.model import Manifest
from ..manifest.sections import File
from ..text import fold
from ..warehouse.catalog import macros
from ..warehouse.label_keys import label_keys
from ..warehouse.quoting import identifier
from ..warehouse.rows import column
from ..warehouse.sessions import new_session
from . import guesses
from .guesses import Profile, are_alike, is_named

MAX_FILES = 40
USUAL_HEADERS = ("item_id", "id", "item", "annotator", "label", "text")
POSITIVE = {"yes", "y", "true", "t", "1", "positive", "pos", "present"}
MISSING = {"na", "n/a", "nan", "null"}
EXPORTS = {
    "mturk": {"HITId", "WorkerId"},
    "prodigy": {"_input_hash", "answer"},
    "label-studio": {"annotations", "data"},
}


class Draft:
    """A manifest as lines of text, with the files and labels met on the way."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.labels: Counter[str] = Counter()
        self.used: list[Profile] = []

    def add(self, key: str, value: Any, unsure: str = "") -> None:
        def toml(part: Any) -> str:
            if isinstance(part, dict):
                return "{ " + ", ".join(f"{toml(k)} = {toml(v)}" for k, v in part.items()) + " }"
            return json.dumps(part, ensure_ascii=False).replace("\x7f", "\\u007f")

        if value:
            mark = f"  # UNSURE: {unsure}" if unsure else ""
            self.lines.append(f"{key} = {toml(value)}{mark}")

    def comment(self, text: str) -> None:
        self.lines.append("# " + re.sub(r"[\x00-\x1f\x7f]", " ", text))

    def open(self, section: str, file: Profile, *, is_export: bool = False) -> None:
        self.lines += ["", section]
        self.used.append(file)
        self.add("path", file.path)
        if not is_export:
            is_sure = is_named(file.item or "", guesses.ITEM)
            self.add("item", file.item or "_row", "" if is_sure else "is this the item's key?")

    def describe_items(self, file: Profile, taken: set[str | None]) -> None:
        several = "list them all if an item has several" if len(file.texts) > 1 else ""
        self.add("text", next(iter(file.texts), None), several)
        self.add("slices", file.slices(taken), "keep those to break the figures down by")

    def doubt_label(self, candidates: list[str]) -> None:
        if len(candidates) > 1 and fold(candidates[0]) != "label":
            self.comment(
                f"UNSURE: the label is taken to be {candidates[0]!r}, not {candidates[1:4]}."
            )

    def collect_labels(self, file: Profile, columns: list[str]) -> None:
        """Every value, in its commonest spelling. One left off the list would be called a fault."""
        found: dict[str, int] = dict(
            file.connection.execute(f"""
            select if(as_number(label_key(cell)) is null, stripped(arg_max(cell, n)),
                label_key(cell)), sum(n)
            from (
                select cell, count(*) as n
                from (select unnest([{", ".join(map(identifier, columns))}]) as cell
                    from {file.table})
                group by cell
            )
            where is_filled(cell) group by label_key(cell) order by all limit 10001""").fetchall()
        )
        markers = [label for label in found if label.lower() in MISSING and len(found) > 2]
        self.add("missing", markers, "remove any that is a label")
        keys = label_keys([*self.labels, *found])
        known = {keys[label]: label for label in self.labels}
        self.labels.update({known.get(keys[x], x): n for x, n in found.items() if x not in markers})

    def task(self, name: str, *, is_multi: bool = False) -> None:
        labels = sorted(self.labels)
        is_numeric = bool(labels) and all(re.fullmatch(r"[+-]?\d+([.,]\d+)?", x) for x in labels)
        labels.sort(key=lambda label: float(label.replace(",", ".")) if is_numeric else 0)
        self.lines += ["", "[[tasks]]"]
        self.add("name", name)
        self.add("multi", is_multi)
        if not is_multi and not 0 < len(labels) <= (20 if is_numeric else guesses.MAX_LABELS):
            scale = "interval" if is_numeric else "nominal"
            self.add("scale", scale, "with no `labels`, any value is accepted")
            return
        self.add(
            "labels", labels, "the values found; drop typos, add unused ones, put them in order"
        )
        if len(labels) == 2 and not is_multi:
            known = [label for label in labels if label.lower() in POSITIVE]
            rarer = min(labels, key=self.labels.__getitem__)
            self.add("positive", known[0] if known else rarer, "" if known else "it is the rarer")
        elif is_numeric:
            self.add("scale", "nominal", "ordinal or interval, if the numbers are not just codes")


def _export(draft: Draft, file: Profile, export: str) -> None:
    draft.open("[annotations]", file, is_export=True)
    draft.add("export", export)
    if export != "label-studio":
        draft.add("text", [name for name in file.texts if is_named(name, "text|input_.*")])
        answers = file.named("answer_.*|accept") or ["answer"]
        draft.doubt_label(answers)
        if export == "mturk":
            draft.collect_labels(file, answers[:1])
        draft.task(answers[0])
        return
    cells = column(file.connection, f"select annotations from {file.table}")
    controls: dict[str, list[list[Any]]] = {}
    try:
        for annotation in (one for cell in cells for one in json.loads(cell or "[]")):
            for name, values in label_studio.controls(annotation).items():
                controls.setdefault(name, []).append(values)
    except (KeyError, TypeError, AttributeError, ValueError):
        raise InputError(f"{file.path}: not laid out as a {export} export") from None
    names = sorted(controls, key=lambda name: sum(map(len, controls[name])) / len(controls[name]))
    if not names:
        raise InputError(f"{file.path} has no annotations with results")
    draft.doubt_label(names)
    draft.labels.update(str(value) for values in controls[names[0]] for value in values)
    draft.task(names[0], is_multi=any(len(values) > 1 for values in controls[names[0]]))


def _gold_candidates(file: Profile, marks: Profile | None, rating_columns: list[str]) -> list[str]:
    """The columns of a file that could be gold: with ratings, only those on the same scale."""
    found = [
        name for name in file.label_candidates() if file is not marks or name not in rating_columns
    ]
    if marks and rating_columns:
        scale = set().union(*(marks.values[name] for name in rating_columns))
        found = [name for name in found if are_alike(file.values[name], scale)]
    return [name for name in found if file is not marks or not file.varies_within_items(name)]


def _sections(draft: Draft, files: list[Profile]) -> str:
    """Write the sections for gold, items and annotations. Returns the task's name."""
    long = [file for file in files if file.annotator and file.label_candidates()]
    wide = [file for file in files if file.raters or file.vote_counts]
    marks = next(
        iter(
            long
            or sorted(wide, key=lambda f: (is_named(str(f.path), guesses.GOLD), -len(f.raters)))
        ),
        None,
    )
    rating_columns = (marks.label_candidates()[:1] if long else marks.raters) if marks else []
    item_files = [
        f for f in files if f not in (marks, *long) and (not marks or f.shares_items_with(marks))
    ]
    item_files.sort(key=lambda file: (not is_named(str(file.path), guesses.GOLD), -file.n_rows))
    golds = ((f, _gold_candidates(f, marks, rating_columns)) for f in (*item_files, marks) if f)
    gold, candidates = next(((f, names) for f, names in golds if names), (None, []))
    if not gold and not marks:
        raise InputError("no file here has a column that looks like labels; see docs/manifest.md")
    task = (rating_columns if long else candidates or ["label"])[0]
    taken: set[str | None] = {*candidates[:1], *rating_columns}
    taken |= {marks.annotator, *marks.vote_counts} if marks else set()
    if described := gold or next(iter(item_files), None):
        draft.open("[gold]" if gold else "[items]", described)
        draft.describe_items(described, taken)
    if gold:
        draft.add("columns", {task: candidates[0]} if candidates[0] != task else None)
        draft.doubt_label(candidates)
        draft.collect_labels(gold, candidates[:1])
    if marks:
        draft.open("[annotations]", marks)
        if not described:
            draft.describe_items(marks, taken)
        _ratings(draft, marks, rating_columns)
    return task


def _ratings(draft: Draft, marks: Profile, rating_columns: list[str]) -> None:
    if marks.annotator:
        is_sure = is_named(marks.annotator, guesses.ANNOTATOR)
        draft.add("annotator", marks.annotator, "" if is_sure else "are these the annotators?")
        draft.doubt_label(marks.label_candidates())
    draft.add("annotators", marks.raters, "if these are slots, not people, add anonymous = true")
    if rating_columns:
        draft.collect_labels(marks, rating_columns)
        return
    columns = marks.vote_counts
    has_codes = len(draft.labels) == len(columns) and set(draft.labels) != set(columns)
    classes = sorted(draft.labels) if has_codes else columns
    draft.add(
        "counts", dict(zip(classes, columns, strict=True)), "has each label the right column?"
    )
    draft.labels.update(classes)


def _paths(folder: Path) -> list[Any]:
    """The data files, with those named after splits as one table of paths."""
    names = [
        path.relative_to(folder).as_posix()
        for pattern in ("[!.]*", "[!.]*/[!.]*")
        for path in sorted(folder.glob(pattern))
        if SUFFIXES.get(Path(path.name.lower().removesuffix(".gz")).suffix)
        not in (None, "markdown", "latex")
        and "gated" not in re.split(r"[\W_]", path.name.lower())
    ]
    groups: dict[str, dict[str, str]] = {}
    for name in names:
        split = re.search(r"(?<![a-z])(train|dev|val|valid|validation|test)(?=\.)", name.lower())
        groups.setdefault(name.lower().replace(split[0], "", 1) if split else name, {})[
            split[0] if split else ""
        ] = name
    return [own if len(own) > 1 else next(iter(own.values())) for own in groups.values()]


def _draft(reader: Reader, folder: Path) -> Draft:
    files, problems = [], []
    for number, path in enumerate(_paths(folder)[:MAX_FILES]):
        try:
            spec = File(path=path if isinstance(path, dict) else [path])
            table = reader.store(Plan(f"_{number}", spec, "data", USUAL_HEADERS))
            files.append(Profile(reader.connection, path, table.sql, table.columns))
        except InputError as error:
            problems.append(str(error))
    if not files:
        raise InputError(next(iter(problems), f"{folder} has no CSV, JSON, Parquet or xlsx file"))
    draft = Draft()
    draft.comment("Drafted by `labelaudit init`. Check each line marked as unsure.")
    draft.add("name", re.sub(r"[^\w-]+", "_", folder.resolve().name)[:100] or "release")
    runs = [f for f in files if is_named(str(f.path), ".*pred.*") and f.named("system|model")]
    exported = [
        (f, tool) for f in files for tool, keys in EXPORTS.items() if keys <= set(f.all_columns)
    ]
    if exported:
        _export(draft, *exported[0])
    else:
        task = _sections(draft, [file for file in files if file not in runs])
        draft.task(task)
        for file in (file for file in runs if task in file.all_columns):
            draft.open("[[predictions]]", file)
    draft.lines.append("")
    for file in (file for file in files if file not in draft.used):
        draft.comment(f"UNSURE: {file.path} is not used.")
    for problem in problems:
        draft.comment(f"UNSURE: could not read {problem}")
    draft.comment(
        "Next, add what the paper prints as [[claims]] and [[results]], and [[licences]]."
    )
    return draft


def write_draft(folder: Path) -> tuple[Path, int]:
    """Returns the manifest's path, and how many things it is unsure of."""
    target = folder / MANIFEST_NAME
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    if target.exists() or target.is_symlink():
        raise InputError(f"{target} exists, and was left as it is")
    release = Release(Manifest.model_construct(remote=None), folder)
    with tempfile.TemporaryDirectory() as scratch, new_session() as connection:
        connection.execute(";".join(macros().values()))
        lines = _draft(Reader(connection, release, Path(scratch)), folder).lines
    with target.open("x", encoding="utf-8") as file:
        file.write("\n".join(lines) + "\n")
    return target, sum("# UNSURE" in line for line in lines)
