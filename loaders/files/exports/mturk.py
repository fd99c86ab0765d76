"""Mechanical Turk: a row for each assignment. A crowd form puts all its answers in one cell."""

from typing import Any

from ..columns import Table
from ..json_records import DECODER, Record

FORM = "Answer.taskAnswers"
# Where to look for a bare name. `_form` holds the answers as written, for a path into one.
# The header ends with these, for a requester to fill in, and the rows stop short of them.
LEFT_OFF_ROWS = ["Approve", "Reject"]
PREFIXES = ["Answer.", "Input.", "_form."]


def _answer(given: Any) -> Any:
    """A classifier's labels, the radio buttons or boxes that are on, or else the value itself."""
    if not isinstance(given, dict):
        return given
    if all(isinstance(state, bool) for state in given.values()):
        return [option for option, is_on in given.items() if is_on]
    return given.get("label", given.get("labels", given))


def flatten(row: Record) -> Record:
    forms = row.get(FORM) or []
    if isinstance(forms, str):
        try:
            forms = DECODER.decode(forms)
        except ValueError:
            raise ValueError(f"{FORM} is not valid JSON") from None
    parts = forms if isinstance(forms, list) else [forms]
    form = {name: given for part in parts for name, given in part.items()}
    if not form:
        return row
    return row | {"Answer": {name: _answer(given) for name, given in form.items()}, "_form": form}


def settled_columns(table: Table) -> dict[str, str]:
    """A published batch is often cut down to a few columns, and then nothing in it is rejected."""
    return {} if table.find("AssignmentStatus") else {"AssignmentStatus": "cast(null as varchar)"}
