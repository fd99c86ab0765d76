"""Prodigy: a record for each answer to a question."""

from os.path import commonprefix

from ..columns import Table
from ..json_records import Record

# With the manual ones, the interfaces in which the annotator makes the answer.
OPEN_VIEWS = ("choice", "relations", "text_input")


def _is_yes_or_no(example: Record) -> bool:
    """Whether `reject` means no. Elsewhere it withdraws whatever was chosen or marked."""
    blocks = config.get("blocks") if isinstance(config := example.get("config"), dict) else None
    views = [example.get("_view_id") or "", *(block["view_id"] for block in blocks or [])]
    has_choices = example.get("accept") is not None or example.get("options")
    return not (has_choices or any(v in OPEN_VIEWS or v.endswith("_manual") for v in views))


def flatten(example: Record) -> Record:
    annotator = str(example.get("_annotator_id") or example.get("_session_id") or "")
    answer, is_yes_or_no = example.get("answer"), _is_yes_or_no(example)
    return example | {
        "answer": answer,
        "accept": answer if is_yes_or_no else example.get("accept"),
        "_task_hash": example.get("_task_hash") or example.get("_input_hash"),
        "_annotator_id": annotator,
        "_session_name": annotator.rpartition("-")[2],
        "_rejected": answer == "reject" and not is_yes_or_no,
    }


def means_answer(table: Table, task_name: str) -> bool:
    """Whether a task of this name reads `accept`. Prodigy's own `label` is the question asked."""
    if not table.find(task_name):
        return True
    is_answered = f"select 1 from {table.sql} where accept is not null limit 1"
    return task_name.lower() == "label" and bool(table.first_row(is_answered))


def settled_columns(table: Table) -> dict[str, str]:
    """An annotator's id starts with the dataset's name, which can go only if all ids share it."""
    if not table.find("_annotator_id"):
        return {}
    ends = table.first_row(
        f"select min(_annotator_id), max(_annotator_id) from {table.sql} where _annotator_id != ''"
    )
    shared = commonprefix([end or "" for end in ends or ()])
    return {"_annotator_id": f"substr(_annotator_id, {shared.rfind('-') + 2})"}
