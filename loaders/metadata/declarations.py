"""The manifest's own statements, as rows of base tables."""

import re
from collections.abc import Iterator

from ...errors import InputError
from ...manifest.model import ANNOTATIONS, Manifest
from ...manifest.sections import NA_MARKERS, KeyedFile, Predictions, Task
from ...text import fold
from ...warehouse.label_keys import label_keys
from ...warehouse.rows import Rows
from ..files.one_file import format_of

TYPED_FORMATS = ("json", "jsonl", "parquet", "xlsx", "table")
WITHHELD = "\x15"
"""Stands in for the cells of a file or split that leaves a multi-valued column wholly empty."""


def _value_pattern(manifest: Manifest, task: Task) -> str | None:
    """A regex for each value of a cell, if some declared value holds the separator.

    The SQL first turns each separator into the character 31.
    """
    separator = task.separator.strip() or task.separator
    files = filter(None, [manifest.gold, manifest.annotations, *manifest.predictions])
    spelt = {*task.labels, *task.map, *task.annotators_may_use, *(x for f in files for x in f.map)}
    wholes = [
        r"\s*\x1f\s*".join(r"\s+".join(map(re.escape, part.split())) for part in x.split(separator))
        for x in sorted(spelt, key=lambda value: (-len(value), value))
        if task.multi and separator in x
    ]
    return rf"(?i)\s*({'|'.join(wholes)}|[^\x1f]*)\s*(?:\x1f|$)" if wholes else None


def _gap_markers(manifest: Manifest, spec: KeyedFile, task: Task) -> dict[str, bool | None]:
    """Whether each of NA and its like is a gap. None means that the user must be asked."""
    if task.labels or task.scale != "nominal":
        return dict.fromkeys(NA_MARKERS, True)
    own = [manifest.gold, manifest.annotations] if isinstance(spec, Predictions) else [spec]
    if any(section and "missing" in section.model_fields_set for section in own):
        return {}
    return dict.fromkeys(NA_MARKERS, True if isinstance(spec, Predictions) else None)


def _ancestry(manifest: Manifest, task: Task) -> Iterator[tuple[Task, list[str]]]:
    """Each parent up the chain, with the values under which its child applies."""
    while task.when:
        ((name, values),) = task.when.items()
        task = manifest.task(name)
        yield task, values


def _task_tables(manifest: Manifest) -> dict[str, Rows]:
    names = [name for task in manifest.tasks for name in task.names]
    numbers = {name: number for number, name in enumerate(names)}
    questions, tasks, labels, conditions = [], [], [], []
    for question_no, task in enumerate(manifest.tasks):
        own = {"question_no": question_no}
        root, steps = None, list(_ancestry(manifest, task))
        for step, (parent, values) in enumerate(steps, 1):
            root = numbers[f"{parent.name}:{values[0]}" if parent.multi else parent.name]
            conditions += [
                own | {"step": step, "parent_task_no": root, "parent_label_no": label_no}
                for label_no in ([1] if parent.multi else map(parent.labels.index, values))
            ]
        for dimension, slices in task.asked_in.items():
            conditions += [own | {"step": 0, "dimension": dimension, "slice": s} for s in slices]
        questions.append(
            own
            | {
                "question": task.name,
                "separator": (task.separator.strip() or task.separator) if task.multi else None,
                "scale": task.scale,
                "is_open": not task.labels,
                "is_required": task.required,
                "value_pattern": _value_pattern(manifest, task),
                "n_conditions": len(steps) + len(task.asked_in),
                "parent": f"{steps[0][0].name} = {' or '.join(steps[0][1])}" if steps else None,
            }
        )
        for name, category in zip(task.names, task.labels if task.multi else [None], strict=True):
            tasks.append(
                own
                | {
                    "task_no": numbers[name],
                    "task": name,
                    "root_task_no": numbers[name] if root is None else root,
                    "category": category,
                    "scale": "nominal" if task.multi else task.scale,
                    "positive": "yes" if task.multi else task.positive,
                    "has_gold": task in manifest.tasks_in("gold"),
                    "is_continuous": not task.labels and task.scale != "nominal",
                    "is_primary": not task.when and (not task.multi or question_no == 0),
                }
            )
            labels += [
                {"task_no": numbers[name], "label_no": label_no, "label": label}
                for label_no, label in enumerate(["no", "yes"] if task.multi else task.labels)
            ]
    return {
        "questions": questions,
        "tasks": tasks,
        "declared_labels": labels,
        "conditions": conditions,
    }


def _spellings(manifest: Manifest, source_no: int, spec: KeyedFile) -> Rows:
    rows, mapped = [], set()
    for question_no, task in enumerate(manifest.tasks):
        # Each spelling with its label. Of two that have the same key, the later one holds.
        pairs: list[tuple[str, str | None]] = [*((x, x) for x in task.labels), *task.map.items()]
        if task.empty is not None and not task.multi:
            pairs.append(("", task.empty))
        if source_no == ANNOTATIONS:
            pairs += [(written, None) for written in task.annotators_may_use]
        keys = label_keys([*(written for written, _ in pairs), *spec.map, *spec.map.values()])
        usual = {keys[written]: label for written, label in pairs}
        # A file's own map may lead to a label, or to a spelling of one.
        for written, label in spec.map.items():
            if keys[label] in usual or not task.labels:
                pairs.append((written, usual.get(keys[label], label)))
                mapped.add(written)
        if task.multi:
            mark = task.separator.strip() or task.separator
            pairs += [(mark.join(map(str.strip, x.split(mark))), label) for x, label in pairs]
        holding = [
            *((x, None, is_gap) for x, is_gap in _gap_markers(manifest, spec, task).items()),
            *((written, label, False) for written, label in pairs),
            *((marker, None, True) for marker in (*spec.missing, WITHHELD) if marker.strip()),
        ]
        keys = label_keys(written for written, _, _ in holding)
        rows += {
            keys[x]: {
                "source_no": source_no,
                "question_no": question_no,
                "spelling": x,
                "label": label,
                "is_missing": is_missing,
            }
            for x, label, is_missing in holding
        }.values()
    for written in spec.map.keys() - mapped:
        raise InputError(
            f"`map` sends {written!r} to {spec.map[written]!r}, which is no task's label"
        )
    return rows


def _dimensions(manifest: Manifest) -> Rows:
    spec, tied = manifest.item_file, set(map(fold, manifest.design.tied_to_labels))
    positions = {fold(name): place for place, name in enumerate(spec.slice_columns, 1)}
    members = [[], *([name] for name in spec.slice_columns), *spec.crossings]
    return [
        {
            "dimension_no": number,
            "dimension": name,
            "is_tied_to_labels": bool(tied.intersection(map(fold, columns))),
            "is_split": fold(name) == fold(spec.split_column or ""),
            **dict(
                zip(
                    ("first_column", "second_column", "third_column"),
                    (positions[fold(column)] for column in columns),
                    strict=False,
                )
            ),
        }
        for number, (name, columns) in enumerate(zip(manifest.dimensions, members, strict=True))
    ]


def declared_tables(manifest: Manifest, files: list[str | None]) -> dict[str, Rows]:
    """`files` names the item file, the annotations if there are any, then the predictions."""
    sections = [manifest.item_file, manifest.annotations, *manifest.predictions]
    roles = ["gold" if manifest.gold else "items", "annotations"]
    roles += ["predictions" for _ in manifest.predictions]
    sources, spellings = [], []
    for number, (spec, role, file) in enumerate(zip(sections, roles, files, strict=True)):
        if spec:
            is_typed = all(format_of(name, spec) in TYPED_FORMATS for _, name in spec.names)
            numbers = {"decimal_mark": spec.decimal_mark, "is_typed": is_typed}
            sources.append({"source_no": number, "role": role, "file": file, **numbers})
            spellings += _spellings(manifest, number, spec)
    return _task_tables(manifest) | {
        "sources": sources,
        "text_fields": [
            {"field_no": number, "field": name}
            for number, name in enumerate(manifest.item_file.text, 1)
        ],
        "declared_spellings": spellings,
        "dimensions": _dimensions(manifest),
        "declared_settings": [
            {"name": name, "value": float(value)}
            for name, value in (*manifest.thresholds, *manifest.design)
            if isinstance(value, int | float)
        ],
        "display_names": [
            {"subject": subject, "written": written, "shown": shown}
            for subject, own in manifest.names.items()
            for written, shown in own.items()
        ],
        "selections": [
            {key: value for key, value in entry if key != "systems"} | {"selector": system}
            for entry in manifest.selections
            for system in entry.systems
        ],
        "forecasts": [
            {
                "forecast": entry.id,
                "source": entry.source,
                "until": entry.until,
                "metric": metric,
                "task": entry.task or manifest.tasks[0].names[0],
                "threshold": threshold,
            }
            for entry in manifest.forecasts
            for metric, threshold in entry.none_above.items()
        ],
    }
