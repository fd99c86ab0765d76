"""From the chosen reading, and the files around it, to a manifest's sections."""

import re
from dataclasses import dataclass, field
from typing import Any

from ..text import fold
from ..warehouse.quoting import identifier, literal
from . import companions, names
from .attributes import annotator_groups, item_keys
from .columns import Column
from .gold import Gold, gold_beside
from .profiles import Key, Profile, Sheet
from .readings import Answers, Reading
from .tasks import Cells, guess_task

ClassNames = dict[str, dict[str, str]]
RESERVED = {"item_id", "annotator", "system", "rowid", "split"}


@dataclass
class Draft:
    keys: dict[str, Any] = field(default_factory=dict)
    doubts: dict[tuple[str, int, str], str] = field(default_factory=dict)
    """By section, place among its entries, and key."""
    used: dict[Profile, set[str]] = field(default_factory=dict)
    """The columns that were read, for each table of labels."""

    hidden_splits: list[str] = field(default_factory=list)

    def design(self, **keys: Any) -> None:
        self.keys["design"] = self.keys.get("design", {}) | keys

    def entries(self, section: str) -> list[dict[str, Any]]:
        found = self.keys.get(section, [])
        return found if isinstance(found, list) else [found]


def _one_or_all(listed: Any) -> Any:
    return listed[0] if len(listed) == 1 else list(listed)


def _file_keys(profile: Profile, key: Key, *, is_shaped: bool = True) -> dict[str, Any]:
    shape = {k: _one_or_all(v) if k == "explode" else v for k, v in profile.shape.items()}
    if "export" in profile.sheet.keys:
        shape.pop("skip", None)
    return {
        "path": profile.sheet.path,
        **profile.sheet.keys,
        **(shape if is_shaped else {}),
        "item": _one_or_all(key),
    }


def _task_name(column: Column, gold: Gold | None, taken: list[str]) -> str:
    """The column's own name, or gold's where only that says what is asked."""
    steps = column.name.removeprefix("Answer.").removeprefix("annotations.").split(".")
    # In Argilla's `mood.responses.value`, only the first step says what is asked.
    telling = [
        step
        for step in steps
        if step not in ("value", "label", "responses") and not step.isdecimal()
    ]
    name = (telling or steps)[-1].removeprefix("Answer_")
    is_plain = names.only(
        name, names.LABEL, names.ANSWER, names.GOLD, names.PERSON
    ) or re.fullmatch(r"column_\d+|accept|_key", name)
    if (
        is_plain
        and gold
        and names.label_rank(gold.column.name) >= 2
        and not gold.column.name.startswith("column_")
    ):
        name = names.leaf(gold.column.name)
    elif re.fullmatch(r"column_\d+|accept|_\w+", name) or name.isdecimal():
        name = "label"
    name = name.replace(":", " ").strip()[:60] or "label"
    while fold(name) in RESERVED | set(map(fold, taken)):
        name += "_"
    return name


def _hidden_splits(profile: Profile, column: Column) -> tuple[list[str], list[str]]:
    """The splits whose labels are withheld, and the markers that stand in for them."""
    if "split" not in profile.columns or column.task_keys or len(profile["split"].values) < 2:
        return [], []
    splits, markers = profile["split"], set()
    hidden = []
    for code, split in enumerate(splits.values):
        own = {column.values[c] if c >= 0 else "" for c in set(column.codes[splits.codes == code])}
        if own <= {"", "-1", "hidden"} and splits.counts[code] > 2:
            hidden.append(split)
            markers |= own - {""}
    return hidden, sorted(markers)


@dataclass
class Assembly:
    """The state of one manifest as it is put together."""

    reading: Reading
    answers: Answers
    class_names: ClassNames
    draft: Draft = field(default_factory=Draft)

    def uses(self, profile: Profile, *columns: str) -> None:
        own = next((known for known in self.draft.used if known.sheet is profile.sheet), profile)
        self.draft.used.setdefault(own, set()).update(columns)

    def describe_items(
        self, section: str, profile: Profile, key: Key, labels: Column | None
    ) -> None:
        taken = self.draft.used.get(profile, set()) - set(key)
        if section != "annotations" or not any(map(profile.is_inner, key)):
            # Where the item is the row, what lies inside its lists cannot describe it.
            is_per_row = "explode" in profile.shape and not any(map(profile.is_inner, key))
            taken |= {name for name in profile.columns if is_per_row and profile.is_inner(name)}
        keys, tied = item_keys(profile, key, labels, taken)
        if (
            any(name in keys.get("slices", ()) and name not in key for name in profile.file_key)
            and "_row" in key
        ):
            keys["slices"] = [name for name in keys["slices"] if name not in profile.file_key]
        self.draft.keys[section] |= {name: own for name, own in keys.items() if own}
        self.uses(profile, *keys.get("text", ()), *keys.get("slices", ()))
        if tied:
            self.draft.design(tied_to_labels=tied)

    def add_task(self, name: str, by_section: dict[str, Cells], is_main: bool) -> dict[str, Any]:
        draft, reading = self.draft, self.reading
        hidden, markers = [], []
        if gold := by_section.get("gold"):
            hidden, markers = _hidden_splits(gold.profile, gold.column)
        found = [
            cells._replace(condition=f"label_key(split) not in ({', '.join(map(literal, hidden))})")
            if hidden and cells is gold
            else cells
            for section, cells in by_section.items()
            if section != "gold" or "map" not in draft.keys["gold"] or not is_main
        ]
        first = found[0].column
        concord = reading.concord_on(first) if reading.rated else None
        class_names = self.class_names.get(
            first.name, self.class_names.get("", {}) if is_main else {}
        )
        guess = guess_task(
            name, found, concord, class_names, self.answers.positive if is_main else None
        )
        for section, cells in by_section.items():
            keys = draft.keys[section]
            self.uses(
                cells.profile,
                cells.column.name,
                *cells.sources,
                *cells.column.task_keys.get("one_hot", {}).values(),
            )
            if cells.column.name != name and not (cells.sources or cells.column.task_keys):
                keys.setdefault("columns", {})[name] = cells.column.name
            if gaps := [*guess.missing, *(markers if cells is gold else [])]:
                keys["missing"] = sorted({*keys.get("missing", []), *gaps})
        if hidden:
            draft.design(partial_gold=True)
            draft.hidden_splits = hidden
        task = guess.keys | (
            {"files": list(by_section)}
            if len(by_section) < len(draft.keys.keys() & {"gold", "annotations"})
            else {}
        )
        place = len(draft.entries("tasks"))
        draft.keys.setdefault("tasks", []).append(task)
        draft.doubts |= {
            ("tasks", place, key if key in task else "name"): doubt
            for key, doubt in guess.doubts.items()
        }
        return task

    def task_names(self) -> list[str]:
        return [task["name"] for task in self.draft.entries("tasks")]

    def gold_only(self, links: list[companions.Link]) -> None:
        reading, profile, draft = self.reading, self.reading.profile, self.draft
        draft.keys["gold"] = _file_keys(profile, reading.item)
        for column in reading.labels:
            name = _task_name(column, None, self.task_names())
            self.add_task(name, {"gold": Cells(profile, column, [])}, column is reading.labels[0])
            if column.fill < 0.5:
                draft.design(partial_gold=True)
        self.describe_items("gold", profile, reading.item, reading.labels[0])
        found = companions.item_file(reading, links)
        if (
            found
            and found.key == reading.item
            and not draft.keys["gold"].keys() & {"text", "join"}
            and not found.profile.sheet.has_splits
        ):
            texts = item_keys(found.profile, found.key, None, set(profile.columns))[0].get("text")
            if texts and "export" not in found.profile.sheet.keys:
                joined = {
                    "path": found.profile.sheet.path,
                    **found.profile.sheet.keys,
                    "on": _one_or_all(found.key),
                }
                draft.keys["gold"] |= {"join": [joined], "text": texts}
                self.uses(found.profile, *found.key, *texts)

    def _rated_cells(self) -> list[tuple[Column, Cells]]:
        """For each task, the column that names it and where its cells are."""
        reading, profile, keys = self.reading, self.reading.profile, self.reading.rated or {}
        if "counts" in keys:
            column = Column("label", reading.labels[0].cells, {"labels": list(keys["counts"])})
            return [(column, Cells(profile, column, reading.sources))]
        for asked, _ in keys.get("spread", {}).items():
            spellings = {
                fold(cell): cell.strip() for cell in profile[asked].cells if cell and cell.strip()
            }
            self.uses(profile, asked)
            return [
                (
                    Column(name, []),
                    Cells(
                        profile,
                        reading.labels[0],
                        [reading.labels[0].name],
                        f"label_key({identifier(asked)}) = label_key({literal(name)})",
                    ),
                )
                for name in spellings.values()
            ]
        return [
            (c, Cells(profile, c, reading.sources if c is reading.labels[0] else []))
            for c in reading.labels
        ]

    def with_ratings(self, links: list[companions.Link]) -> None:
        reading, profile, draft, rated = (
            self.reading,
            self.reading.profile,
            self.draft,
            self.reading.rated or {},
        )
        gold, golds, key = (
            gold_beside(reading) if "spread" not in rated else None,
            profile,
            reading.item,
        )
        elsewhere = (
            companions.gold_file(reading, links) if not gold and "spread" not in rated else None
        )
        if elsewhere:
            found, gold = elsewhere
            golds, key = found.profile, found.key
            if found.share_of_ours < 0.95:
                draft.design(partial_gold=True)
        items = (
            companions.item_file(reading, links)
            if not gold and not any(c.is_text for c in profile.own)
            else None
        )
        if gold:
            is_shaped = (
                golds is not profile
                or "explode" not in profile.shape
                or any(map(profile.is_inner, key))
            )
            draft.keys["gold"] = _file_keys(golds, key, is_shaped=is_shaped) | (
                {"map": gold.codes} if gold.codes else {}
            )
            draft.keys["gold"].pop("skip", None)
            if gold.column.fill < 0.9:
                draft.design(partial_gold=True)
        elif items:
            golds, key = items.profile, items.key
            draft.keys["items"] = _file_keys(golds, key)
        draft.keys["annotations"] = _file_keys(profile, reading.item) | rated
        self.uses(golds, *key)
        self.uses(profile, *filter(None, [rated.get("annotator")]))
        for place, (column, cells) in enumerate(self._rated_cells()):
            by_section = {"annotations": cells}
            name = golds.find(column.name) if gold and golds is not profile else None
            if gold and place == 0:
                is_outside = golds is profile and not profile.is_inner(gold.column.name)
                whole = golds.sheet.profile if is_outside else golds
                by_section["gold"] = Cells(whole, whole[gold.column.name], [])
            elif name and golds[name].fill > 0.99 and golds[name].shares_scale(column):
                by_section["gold"] = Cells(golds, golds[name], [])
            self.add_task(
                _task_name(column, gold if place == 0 else None, self.task_names()),
                by_section,
                place == 0,
            )
        if groups := annotator_groups(reading):
            draft.keys["annotators"] = {"groups": groups}
            self.uses(profile, *groups)
        section = "gold" if gold else "items" if items else "annotations"
        verdicts = Column("", reading.verdicts) if golds is profile else None
        self.describe_items(section, golds, key, gold.column if gold else verdicts)

    def add_predictions(self, others: list[Sheet]) -> None:
        reading, task = self.reading, self.draft.keys["tasks"][0]
        if "multi" in task or "one_hot" in task or "labels" not in task:
            return
        profile, entries = reading.profile, []
        columns = companions.answer_columns(
            profile, reading.labels[0], self.draft.used[profile] | set(reading.item), is_named=False
        )
        if columns and profile.uniqueness(*reading.item) == 1 and not profile.shape:
            entries.append(
                _file_keys(profile, reading.item) | {"systems": [c.name for c in columns]}
            )
            self.uses(profile, *(c.name for c in columns))
        for entry in companions.prediction_files(reading, others):
            known = {name for own in entries for name in own.get("systems", ())}
            if not known.isdisjoint(entry.get("systems", ())):
                continue
            entries.append(
                entry
                | ({"columns": {task["name"]: entry["columns"]}} if "columns" in entry else {})
            )
        if entries:
            self.draft.keys["predictions"] = entries


def drafted(
    reading: Reading, sheets: list[Sheet], answers: Answers, class_names: ClassNames
) -> Draft:
    assembly = Assembly(reading, answers, class_names)
    draft, others = (
        assembly.draft,
        [sheet for sheet in sheets if sheet is not reading.profile.sheet],
    )
    links = [found for sheet in others if (found := companions.link(reading, sheet.profile))]
    assembly.uses(reading.profile, *reading.item)
    (assembly.with_ratings if reading.rated else assembly.gold_only)(links)
    others = [sheet for sheet in others if sheet not in (profile.sheet for profile in draft.used)]
    assembly.add_predictions(others)
    if "annotators" not in draft.keys and (people := companions.people_file(reading, others)):
        draft.keys["annotators"] = people
    section = "annotations" if reading.rated else "gold"
    for key, doubt in reading.doubts.items():
        draft.doubts[("tasks", 0, "name") if key == "label" else (section, 0, key)] = doubt
    return draft
