"""Flatten the exports of annotation tools into plain records."""

from collections.abc import Iterable, Iterator
from os.path import commonprefix
from typing import Any

from .json_records import Record

# Where a tool puts the answers and inputs that a manifest names without a prefix.
PREFIXES = {"mturk": ["Answer.", "Input."]}


def label_studio(tasks: Iterable[Record]) -> Iterator[Record]:
    """Each task with its data, and a list of annotations that have a key for each control."""
    for task in tasks:
        annotations = [_label_studio_annotation(one) for one in task["annotations"]]
        yield {**task.get("data", {}), "id": task["id"], "annotations": annotations}


def _label_studio_annotation(annotation: Record) -> Record:
    person = annotation.get("completed_by")
    answers: dict[str, list[Any]] = {}
    for result in annotation.get("result") or []:
        # Relations between regions belong to no control.
        if "from_name" in result:
            given = result["value"].get(result["type"], result["value"].get("text", []))
            values = answers.setdefault(result["from_name"], [])
            for value in given if isinstance(given, list) else [given]:
                name = " > ".join(value) if isinstance(value, list) else value
                if name not in values:
                    values.append(name)
    return {
        **answers,
        "annotator": person["id"] if isinstance(person, dict) else person,
        "was_cancelled": annotation.get("was_cancelled", False),
        "created_at": annotation.get("created_at"),
        "lead_time": annotation.get("lead_time"),
    }


def prodigy(examples: Iterable[Record]) -> list[Record]:
    """Each example, without the dataset's name before its annotator."""
    found = list(examples)
    for example in found:
        example["_annotator_id"] = example.get("_annotator_id") or example.get("_session_id") or ""
    shared = commonprefix(
        [example["_annotator_id"] for example in found if example["_annotator_id"]]
    )
    for example in found:
        example["_annotator_id"] = example["_annotator_id"][shared.rfind("-") + 1 :]
    return found


FLATTENERS = {"label-studio": label_studio, "prodigy": prodigy}
