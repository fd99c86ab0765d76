"""Write a draft as a manifest, and say in a few lines how it reads the files."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..text import counted
from .profiles import MADE, listed
from .sections import Draft

SECTIONS = (
    "remote",
    "gold",
    "items",
    "annotations",
    "annotators",
    "tasks",
    "predictions",
    "claims",
    "design",
)
MAX_NAMED = 4
MAX_LABELS_NAMED = 7


def _toml(value: Any) -> str:
    def key(name: str) -> str:
        return name if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_-]*", name) else _toml(name)

    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key(k)} = {_toml(v)}" for k, v in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _comment(text: str) -> str:
    return "# " + re.sub(r"[\x00-\x1f\x7f]", " ", text)


def manifest_text(draft: Draft, summary: list[str]) -> str:
    lines = [_comment("Drafted by `labelaudit init`."), *map(_comment, summary)]
    if draft.doubts:
        lines.append(
            _comment("Check each line that is marked as unsure, and then delete its mark.")
        )
    lines += [f"{key} = {_toml(value)}" for key, value in draft.keys.items() if key not in SECTIONS]
    for section in SECTIONS:
        for place, entry in enumerate(draft.entries(section)):
            lines += [
                "",
                f"[[{section}]]" if isinstance(draft.keys[section], list) else f"[{section}]",
            ]
            for key, value in entry.items():
                doubt = draft.doubts.get((section, place, key))
                lines.append(
                    f"{key} = {_toml(value)}"
                    + (f"  {_comment(f'UNSURE: {doubt}')}" if doubt else "")
                )
    lines += ["", _comment("Next, add what the paper prints as [[claims]] and [[results]].")]
    return "\n".join(lines) + "\n"


def files_read(draft: Draft) -> set[str]:
    entries = [entry for section in SECTIONS for entry in draft.entries(section)]
    entries += [joined for entry in entries for joined in entry.get("join", [])]
    paths = (entry.get("path") or entry.get("map_file") or [] for entry in entries)
    return {name for path in paths for name in listed(path)}


def _named(things: Any, most: int = MAX_NAMED) -> str:
    own = [name if len(name) <= 80 else f"{name[:77]}..." for name in map(str, listed(things))]
    more = f" and {len(own) - most + 1:,} more" if len(own) > most else ""
    return ", ".join(own[: most - 1] if more else own) + more


def _item(entry: dict[str, Any]) -> str:
    plain = {"_row": "position", "_file": "file", "_folder": "folder", "_key": "key"}
    parts = (
        "column" if name.endswith("._column") else plain.get(name) or str(name)
        for name in listed(entry["item"])
    )
    return "items by " + " and ".join(parts)


def _who(entry: dict[str, Any]) -> str:
    if "annotators" in entry:
        return f"a column for each annotator ({_named(entry['annotators'])})"
    if "counts" in entry:
        return f"counts of votes in {_named(entry['counts'])}"
    who = {"_file": "file", "_folder": "folder", "_row": "row"}.get(entry.get("annotator", ""))
    if "annotator" in entry:
        return f"a {who} for each annotator" if who else f"annotators by {entry['annotator']}"
    return "no annotator ids"


def _labels(draft: Draft, section: str) -> list[str]:
    entry = draft.keys[section]
    tasks = [task for task in draft.entries("tasks") if section in task.get("files", [section])]
    columns = [entry.get("columns", {}).get(task["name"], task["name"]) for task in tasks]
    is_plain = section != "items" and not entry.keys() & {"annotators", "counts"}
    return [f"labels in {_named(columns)}"] if is_plain else []


def _task(task: dict[str, Any]) -> str:
    labels = task.get("labels", [])
    kind = "several of " if "multi" in task else f"{task['scale']}, " if "scale" in task else ""
    values = _named(labels, MAX_LABELS_NAMED) or ("any number" if kind else "any value")
    positive = f"; {task['positive']} is positive" if "positive" in task else ""
    return f"Task {task['name']}: {kind}{values}{positive}."


def _unused_columns(draft: Draft) -> list[str]:
    found = []
    for profile, used in draft.used.items():
        used = used | set(profile.shape.get("skip", ()))
        if "export" in profile.sheet.keys:
            # A tool's own bookkeeping is not worth listing.
            used |= {c.name for c in profile.own if not c.name.startswith(("Answer", "Input"))}
        for column in profile.own:
            name = column.name
            is_used = any(
                f"{own}.".startswith(f"{name}.") or name.startswith(f"{own}.") for own in used
            )
            is_whole = "." not in name or name.rpartition(".")[0] not in found
            if (
                not is_used
                and name not in MADE
                and not name.endswith("._key")
                and is_whole
                and len(column.values) > 1
            ):
                found.append(name)
    return list(dict.fromkeys(found))


def summary(draft: Draft, unused_files: list[str], unread: list[str]) -> Iterator[str]:
    """How the files were read. No line quotes a cell, other than a label."""
    for section, role in (("gold", "gold"), ("items", "items"), ("annotations", "ratings")):
        if entry := draft.keys.get(section):
            parts = [
                _item(entry),
                *([_who(entry)] if role == "ratings" else []),
                *_labels(draft, section),
            ]
            parts += [f"{key} {_named(entry[key])}" for key in ("text", "slices") if key in entry]
            parts += [f"joined to {_named(joined['path'])}" for joined in entry.get("join", [])]
            yield f"Read {_named(entry['path'])} as {role}: {'; '.join(parts)}."
    if draft.hidden_splits:
        size = counted(next(iter(draft.used)).sheet.n_rows, "item")
        yield f"There are {size}, and those in {_named(draft.hidden_splits)} have no labels."
    if groups := draft.keys.get("annotators", {}).get("groups"):
        yield f"Annotators are grouped by {_named(groups)}."
    if entries := draft.entries("predictions"):
        systems = [name for e in entries for name in e.get("systems") or listed(e["path"])]
        yield f"Read {_named(systems)} as predictions."
    first, *others = draft.entries("tasks")
    yield _task(first) + (f" Also {counted(len(others), 'other task')}." if others else "")
    unused = [
        f"the {noun}{'s' if len(own) > 1 else ''} {_named(own)}"
        for noun, own in (("file", unused_files), ("column", _unused_columns(draft)))
        if own
    ]
    if unused:
        yield f"Not used: {'; '.join(unused)}."
    if unread:
        yield f"Not readable as a table: {_named(unread)}."
