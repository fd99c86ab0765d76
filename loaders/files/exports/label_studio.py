"""Label Studio: JSON has a record for each task; JSON-MIN and CSV have one for each annotation."""

import json
from hashlib import md5
from itertools import permutations
from pathlib import Path
from typing import Any

from ....text import fold
from ..columns import Table
from ..json_records import DECODER, Record

# Where each kind of control puts its answer. The many kinds of region end in "labels".
ANSWER_KEYS = ("choices", "taxonomy", "rating", "number", "datetime", "selected", "ranker")
DETAILS = ("ground_truth", "created_at", "updated_at", "lead_time")


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _answer_key(value: Any) -> str | None:
    if not isinstance(value, dict):
        return None
    keys = (key for key in value if key in ANSWER_KEYS or key.endswith("labels"))
    # A region's `text` is the passage that it covers; a text area's is a list of entries.
    return next(keys, "text" if isinstance(value.get("text"), list) else None)


def _answers(values: list[Any]) -> list[Any]:
    """The distinct answers that one control was given, with a taxonomy's paths joined."""
    found = []
    for value in values:
        if isinstance(value, dict):
            value = value.get(_answer_key(value) or "text")
        for answer in _listed(value):
            name = " > ".join(map(str, answer)) if isinstance(answer, list) else answer
            if name not in (None, "", *found):
                found.append(name)
    return found


def controls(annotation: Record) -> dict[str, list[Any]]:
    """The answers of an annotation or prediction, by the name of their control."""
    values: dict[str, list[Any]] = {}
    for result in annotation.get("result") or []:
        # Relations between regions belong to no control.
        if name := result.get("from_name"):
            values.setdefault(name, []).append(result["value"])
    return {name: _answers(given) for name, given in values.items()}


def _person(user: Any) -> Any:
    return user.get("id") or user.get("email") if isinstance(user, dict) else user


def _annotation(annotation: Record) -> Record:
    return {
        "annotation_id": annotation.get("id"),
        "ground_truth": False,
        **{name: annotation[name] for name in DETAILS if name in annotation},
        **controls(annotation),
        "annotator": _person(annotation.get("completed_by")),
        "was_cancelled": bool(annotation.get("was_cancelled") or annotation.get("skipped")),
    }


def _values(cell: Any) -> list[Any]:
    """A control's cell: one choice is written plainly, and anything else as JSON."""
    if isinstance(cell, str) and cell.startswith(("{", "[")):
        try:
            return _listed(DECODER.decode(cell))
        except (ValueError, RecursionError):
            return [cell]
    return _listed(cell)


def _is_row(record: Record) -> bool:
    return "annotation_id" in record or "annotator" in record


class Project:
    """One file. Each record keeps its own fields, and gets a list of `annotations`."""

    def __init__(self, file: Path, records: list[Record], with_predictions: bool) -> None:
        self.file, self.with_predictions = file, with_predictions
        fields = (task["data"] for task in records if isinstance(task.get("data"), dict))
        self.has_own_ids = any(fold(name) == "id" for data in fields for name in data)
        # A row does not say which columns are controls. Those with only plain cells need no help.
        self.nested_controls = dict.fromkeys(
            name
            for row in filter(_is_row, records)
            for name, cell in row.items()
            if any(map(_answer_key, _values(cell)))
        )

    def flatten(self, record: Record) -> Record:
        return self._row(record) if _is_row(record) else self._task(record)

    def _row(self, row: Record) -> Record:
        if self.with_predictions:
            raise ValueError("only the full JSON export holds predictions")
        annotation = {
            name: _answers(_values(row.get(name))) or None for name in self.nested_controls
        }
        annotation["annotator"] = row.get("annotator")
        # A task that nobody annotated also gets a row.
        is_annotated = row.get("annotation_id") or row.get("annotator")
        return {
            **row,
            "_task_id": row.get("id"),
            "was_cancelled": row.get("was_cancelled") or False,
            "annotations": [annotation] if is_annotated else [],
        }

    def _task(self, task: Record) -> Record:
        if not task.keys() & {"data", "annotations", "completions"}:
            raise ValueError("it has no `data`, `annotations` or `annotation_id`")
        data = task.get("data", {})
        annotations = task.get("annotations") or task.get("completions") or []
        ours = {
            "data": data,
            "annotations": list(map(_annotation, annotations)),
            "_task_id": task.get("id"),
        }
        if not self.has_own_ids:
            digest = md5(json.dumps(data, sort_keys=True).encode(), usedforsecurity=False)
            ours["id"] = task.get("id")
            ours["_data_hash"] = digest.hexdigest()[:16] if data else None
            ours["_export_file"] = str(self.file)
        if self.with_predictions:
            ours["predictions"] = list(map(self._prediction, task.get("predictions") or []))
        # A field that has one of our names is still there, under `data`.
        return {name: cell for name, cell in data.items() if fold(name) not in ours} | ours

    def _prediction(self, prediction: Any) -> Record:
        if not isinstance(prediction, dict):
            raise ValueError("it holds the ids of its predictions, and not their results")
        return {
            # Not `score`, which would be tested as a score for the positive label.
            "prediction_score": prediction.get("score"),
            "model_version": prediction.get("model_version"),
            **controls(prediction),
            "system": prediction.get("model_version") or self.file.stem,
        }


def settled_columns(table: Table) -> dict[str, str]:
    """Each project numbers its own tasks. Where two files disagree, only the data can join them."""
    if "_data_hash" not in table.columns:
        return {}
    for shared, differing in permutations(("_task_id", "_data_hash")):
        if table.first_row(f"""
            select 1 from {table.sql} where _data_hash is not null group by {shared}
            having count(distinct {differing}) > 1 and count(distinct _export_file) > 1"""):
            return {"id": "coalesce(_data_hash, id)"}
    return {}
