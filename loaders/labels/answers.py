"""Which file is which system, and which of its columns holds that system's answers."""

from collections import Counter
from pathlib import Path

from ...errors import InputError
from ...manifest.model import Manifest
from ...manifest.sections import Predictions
from ...text import fold
from ...warehouse.quoting import identifier
from ..files.columns import LEFT_OUT, Table
from ..sources.release import Release
from .shapes import item_key

ANSWERS = ("prediction", "pred", "predicted", "predictions", "preds", "y_pred", "y_hat")
ANSWERS_TO_TASK = (
    "pred_{}",
    "predicted_{}",
    "prediction_{}",
    "{}_pred",
    "{}_predicted",
    "{}_prediction",
)
SAY_WHICH = (
    "Keep one column of answers, named `prediction`, or list the file under [[predictions]] with "
    "`columns` or `systems`"
)
MAX_COMPARED = 50


def answer_names(manifest: Manifest) -> dict[str, list[str]]:
    """For each task, the names that mark a column as a system's answers rather than as gold."""
    names = {t.name: [form.format(t.column) for form in ANSWERS_TO_TASK] for t in manifest.tasks}
    names[manifest.tasks[0].name] += [*ANSWERS, "predicted_label", "pred_label"]
    return {task: list(dict.fromkeys(own)) for task, own in names.items()}


def each_system_file(release: Release, *, splits_folders: bool) -> list[tuple[Predictions, str]]:
    """An entry for each file of predictions, with the name of its system if it states none."""
    entries = []
    for entry in release.manifest.predictions:
        # Files that are splits, or parts of one table in a cluster, are one system's.
        if isinstance(entry.path, dict) or entry.format == "table":
            entries.append(entry)
            continue
        for name in entry.path:
            is_pattern = splits_folders or ("*" in name and ":" not in name)
            found = [file.name for file in release.find(name, "predictions")] if is_pattern else []
            names = found if found and name not in release.named_by_user else [name]
            entries += [entry.model_copy(update={"path": [one]}) for one in names]
    paths = [Path(entry.names[0][1].removesuffix(".gz")) for entry in entries]
    names = [path.stem for path in paths]
    # Files of one name are told apart by their folders, and then by their suffixes.
    for depth in range(2, max((len(path.parts) for path in paths), default=0) + 2):
        n_uses = Counter(fold(name) for name, _ in set(zip(names, paths, strict=True)))
        names = [
            name
            if n_uses[fold(name)] == 1
            else "/".join(path.with_suffix("").parts[-depth:])
            if depth <= len(path.parts)
            else path.as_posix()
            for name, path in zip(names, paths, strict=True)
        ]
    return list(zip(entries, names, strict=True))


def _refuse_a_copy_of_gold(table: Table, spec: Predictions, manifest: Manifest) -> None:
    """The task's column may be gold, beside answers under a name that we do not know."""
    task = manifest.tasks[0]
    own = table.find(task.column)
    known = set(
        map(fold, [*spec.item, task.column, spec.system, *(t.column for t in manifest.tasks)])
    )
    others = [name for name in table.columns if fold(name) not in known][:MAX_COMPARED]
    if not own or not others or task not in manifest.tasks_in("gold"):
        return
    filled = f"{table.sql} where {LEFT_OUT} is null"
    said = f"select {item_key(table, spec, manifest)} as item_id, {own} as said from {filled}"
    same = f"label_key(said) = label_key({identifier(task.column)})"
    compared = table.first_row(f"select bool_and({same}) from ({said}) join items using (item_id)")
    for name in others if compared and compared[0] else ():
        cell = f"label_key({identifier(name)})"
        on_scale = f"{cell} in (select label_key({identifier(task.column)}) from items)"
        rival = f"avg(if({on_scale}, 1, 0)) >= 0.5 and bool_or({cell} != label_key({own}))"
        if (table.first_row(f"select {rival} from {filled}") or [False])[0]:
            raise InputError(
                f"{table.name}: {task.column!r} equals gold on every row, and {name!r} holds "
                f"labels too. {SAY_WHICH}"
            )


def with_answer_columns(table: Table, spec: Predictions, manifest: Manifest) -> Predictions:
    """The entry with its columns of answers named. Such a file often holds gold as well."""
    if spec.systems or spec.export:
        return spec
    columns, tasks = dict(spec.columns), {fold(task.column) for task in manifest.tasks}
    for task, names in answer_names(manifest).items():
        found = [name for name in names if fold(name) not in tasks and table.find(name)]
        if len(found) > 1 and task not in columns:
            raise InputError(f"{table.name} has both {found[0]!r} and {found[1]!r}. {SAY_WHICH}")
        if found and fold(found[0]) != fold(spec.score or ""):
            columns.setdefault(task, found[0])
    if manifest.tasks[0].name not in columns:
        _refuse_a_copy_of_gold(table, spec, manifest)
    return spec.model_copy(update={"columns": columns})
