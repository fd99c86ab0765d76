"""Turn each shape of file into one of three: a row per item, per rating, or per prediction.

Each function writes a SELECT over a Table. The release's own columns are kept, and those that the
manifest names appear under those names.
"""

from dataclasses import replace

from ...errors import InputError
from ...manifest.model import Manifest
from ...manifest.sections import Annotations, Items, KeyedFile, Predictions, Task
from ...text import fold
from ...warehouse.quoting import identifier, literal, literals
from ..files.columns import Table
from ..files.exports import prodigy
from ..files.reader import REFUSAL

MAX_VOTES = 100_000
ONLY_ONE_FILE = ' If only one file has it, give the task `files = ["gold"]` or `["annotations"]`.'


def wanted_columns(manifest: Manifest, spec: KeyedFile) -> list[str]:
    """Every name that a section might look for, which is how its header row is recognised."""
    names = [*spec.item, *spec.explode, *spec.skip]
    names += [spec.columns.get(task.name, task.column) for task in manifest.tasks]
    names += [name for task in manifest.tasks for name in task.one_hot_columns.values()]
    if isinstance(spec, Items):
        names += [*described_columns(manifest, spec)]
    if isinstance(spec, Annotations):
        names += [spec.annotator, *spec.annotators, *spec.counts.values()]
        names += filter(None, [spec.order, spec.confidence])
        names += manifest.annotators.groups if manifest.annotators else []
    if isinstance(spec, Predictions):
        names += [spec.system, *spec.systems]
    return names


def described_columns(manifest: Manifest, spec: Items) -> list[str]:
    others = [spec.span, manifest.design.text_group]
    return [*spec.text, *spec.slice_columns, *filter(None, others)]


def refuse(table: Table, message: str, *details: str) -> str:
    return f"error(concat({', '.join([literal(f'{REFUSAL}{table.name}: {message}'), *details])}))"


def item_key(table: Table, spec: KeyedFile, manifest: Manifest) -> str:
    parts = [table.column(name) for name in spec.item]
    if len(parts) > 1:
        escaped = [f"replace(replace(coalesce({p}, ''), '%', '%25'), '|', '%7C')" for p in parts]
        key = f"nullif(concat_ws('|', {', '.join(escaped)}), {literal('|' * (len(parts) - 1))})"
    else:
        key = parts[0]
    # Ids are shown everywhere, so one made of text is replaced by its hash.
    owner = manifest.item_file
    is_text = set(map(fold, owner.item)) & set(map(fold, owner.text))
    return f"left(md5({key}), 16)" if is_text else key


def exploded(table: Table, spec: KeyedFile) -> Table:
    """A row for each element of the list or object columns, which run in parallel."""
    if not spec.explode:
        return table
    lists, keys = {}, {}
    for name in spec.explode:
        cell = table.column(name)
        is_object = f"starts_with(ltrim({cell}), '{{') and json_valid({cell})"
        split = f"string_split({cell}, {literal(spec.list_separator)})"
        if not spec.list_separator:
            message = f"{name!r} is not a list; give the `list_separator` between its values"
            split = f"if({cell} != '', {refuse(table, message)}, null)"
        lists[name] = (
            f"case when {is_object} then json_extract_string({cell}, '$.*') "
            f"else coalesce(parsed_list({cell}), list_transform({split}, lambda v: trim(v))) end"
        )
        keys[f"{name}._key"] = (
            f"case when {is_object} then json_keys({cell}) "
            f"else cast(range(1, len({lists[name]}) + 1) as varchar[]) end"
        )
    added = lists | keys
    kept = [own for own in table.columns if fold(own) not in set(map(fold, added))]
    selected = [
        *map(identifier, kept),
        *(f"unnest({v}) as {identifier(n)}" for n, v in added.items()),
    ]
    lengths = ", ".join(f"coalesce(len({values}), 0)" for values in lists.values())
    uneven = refuse(
        table, "the lists differ in length for item ", table.find(spec.item[0]) or "'?'"
    )
    sql = (
        f"(select {', '.join(selected)} from {table.sql} "
        f"where if(least({lengths}) = greatest({lengths}), true, {uneven}))"
    )
    prefixes = [f"{name}." for name in spec.explode]
    return replace(table, sql=sql, columns=[*kept, *added], prefixes=prefixes + table.prefixes)


def skip_condition(table: Table, spec: KeyedFile) -> str | None:
    """True on the rows that the manifest leaves out."""
    conditions = [
        f"lower(stripped(coalesce({table.column(name, inner_first=True)}, ''))) "
        f"in ({literals(value.strip().lower() for value in values)})"
        for name, values in spec.skip.items()
        if values
    ]
    return " or ".join(conditions) or None


def _one_hot(table: Table, task: Task) -> str:
    cells = {label: table.column(name) for label, name in task.one_hot_columns.items()}
    chosen = [
        f"case when label_key({cell}) in ('1', 'true', 'yes', 'x') then {literal(label)} "
        f"when label_key({cell}) not in ('0', 'false', 'no', '') "
        f"then concat({literal(label + '=')}, {cell}) end"
        for label, cell in cells.items()
    ]
    listed = f"to_json(list_filter([{', '.join(chosen)}], lambda v: v is not null))"
    return f"if(coalesce({', '.join(cells.values())}) is null, null, cast({listed} as varchar))"


def label_columns(
    table: Table, spec: KeyedFile, tasks: list[Task], *, may_lack: bool = False
) -> dict[str, str]:
    """The SQL for each task's cells, under the task's column name."""
    found: dict[str, str] = {}
    for task in tasks:
        name = spec.columns.get(task.name, task.column)
        if task.column in found:
            continue
        if task.one_hot and task.name not in spec.columns and not may_lack:
            found[task.column] = _one_hot(table, task)
        elif spec.export == "prodigy" and name == task.name and prodigy.means_answer(table, name):
            found[task.column] = table.column("accept")
        elif not may_lack or table.find(name, inner_first=True):
            hint = ONLY_ONE_FILE if task is not tasks[0] else ""
            found[task.column] = table.column(name, inner_first=True, hint=hint)
    return found


def _select(table: Table, named: dict[str, str], *, keep_own: bool = True) -> str:
    """The named columns, with the table's own after them; one whose name is taken gets a suffix."""
    selected = {fold(name): (name, value) for name, value in named.items()}
    for own in table.columns if keep_own and table.keeps_own_columns else ():
        if selected.get(fold(own), ("", ""))[1] != identifier(own):
            name = own
            while fold(name) in selected or fold(name) == "rowid":
                name += "_1"
            selected[fold(name)] = (name, identifier(own))
    listed = ", ".join(f"{value} as {identifier(name)}" for name, value in selected.values())
    return f"select {listed} from {table.sql}"


def is_row_per_rating(manifest: Manifest) -> bool:
    """Whether the items' columns stand on each rating's row, in the annotations file."""
    marks, items = manifest.annotations, manifest.item_file
    if not marks or marks.path != items.path or marks.annotators or marks.counts:
        return False
    if (marks.sheet, marks.records) != (items.sheet, items.records):
        return False
    keys = [name.split(".")[0] for name in marks.item]
    return not marks.explode or bool(set(keys) & set(marks.explode))


def items(table: Table, manifest: Manifest) -> str:
    spec = manifest.item_file
    named = {"item_id": item_key(table, spec, manifest)}
    named |= {name: table.column(name) for name in described_columns(manifest, spec)}
    labels = label_columns(table, spec, manifest.tasks_in("gold"))
    if not is_row_per_rating(manifest):
        rows = _select(table, named | labels)
        if spec is manifest.annotations and spec.export:
            # An item comes again in each project, and in each row of a flat export.
            described = ", ".join(map(identifier, named))
            return f"select distinct on ({described}) * from ({rows}) order by all"
        return rows
    values = [
        f"min(nullif({value}, '')) as {identifier(name)}"
        for name, value in (named | labels).items()
        if name != "item_id"
    ]
    key = named["item_id"]
    return (
        f"select {', '.join([f'{key} as item_id', *values])} from {table.sql} "
        f"where {key} != '' group by {key} order by 1"
    )


def annotations(table: Table, manifest: Manifest) -> str:
    spec = manifest.annotations
    assert spec is not None
    tasks = manifest.tasks_in("annotations")
    named = {"item_id": item_key(table, spec, manifest)}
    if spec.counts:
        return _counts(table, spec, tasks, named["item_id"])
    if spec.annotators:
        return _wide(table, spec, tasks, named["item_id"])
    named["annotator"] = "cast(null as varchar)"
    if not spec.anonymous:
        hint = " If the ratings have no annotator ids, set `anonymous = true`."
        named["annotator"] = table.column(spec.annotator, inner_first=True, hint=hint)
    groups = (
        manifest.annotators.groups if manifest.annotators and not manifest.annotators.path else []
    )
    for name in filter(None, [spec.order, spec.confidence, *groups]):
        named[name] = table.column(name, inner_first=True)
    return _select(table, named | label_columns(table, spec, tasks))


def _wide(table: Table, spec: Annotations, tasks: list[Task], key: str) -> str:
    extras = [name for name in (spec.order, spec.confidence) if name]
    fields = list(dict.fromkeys([*(task.column for task in tasks), *extras]))
    if len(fields) > 1 and "{task}" not in spec.pattern:
        raise InputError(
            'several columns for each annotator need a `pattern`, as "{task}_{annotator}"'
        )
    selected = [f"{key} as item_id", f"unnest([{literals(spec.annotators)}]) as annotator"]
    for name in fields:
        pattern = spec.pattern.replace("{task}", name)
        cells = [table.column(pattern.replace("{annotator}", who)) for who in spec.annotators]
        selected.append(f"unnest([{', '.join(cells)}]) as {identifier(name)}")
    is_rated = " or ".join(
        "true" if task.empty else f"is_filled({identifier(task.column)})" for task in tasks
    )
    return f"select * from (select {', '.join(selected)} from {table.sql}) where {is_rated}"


def _counts(table: Table, spec: Annotations, tasks: list[Task], key: str) -> str:
    if len({task.column for task in tasks}) > 1:
        raise InputError('vote counts fill one task; give the others `files = ["gold"]`')
    counts = ", ".join(table.column(name) for name in spec.counts.values())
    message = f"a vote count must be a whole number from 0 to {MAX_VOTES:,}; see item "
    return f"""
        select item_id, cast(null as varchar) as annotator, label as {identifier(tasks[0].column)}
        from (
            select item_id, label, unnest(range(case
                when coalesce(stripped(written), '') = '' then 0
                when as_number(written) between 0 and {MAX_VOTES} and as_number(written) % 1 = 0
                    then cast(as_number(written) as bigint)
                else {refuse(table, message, "item_id")} end))
            from (
                select {key} as item_id, unnest([{literals(spec.counts)}]) as label,
                    unnest([{counts}]) as written
                from {table.sql}
            )
        )"""


def predictions(table: Table, spec: Predictions, manifest: Manifest, default_name: str) -> str:
    named = {"item_id": item_key(table, spec, manifest)}
    if spec.systems:
        named["system"] = f"unnest([{literals(spec.systems)}])"
        named[manifest.tasks[0].column] = f"unnest([{', '.join(map(table.column, spec.systems))}])"
        return _select(table, named, keep_own=False)
    names = (
        [spec.system]
        if "system" in spec.model_fields_set
        else filter(table.find, ["system", "model"])
    )
    if not spec.name and (name := next(iter(names), None)):
        named["system"] = f"stripped({table.column(name, inner_first=True)})"
    else:
        named["system"] = literal(spec.name or default_name)
    score = table.column(spec.score) if spec.score else table.find("score")
    labels = label_columns(table, spec, manifest.tasks, may_lack=True)
    # A file of nothing but scores is a scorer's; any other column may be misnamed labels.
    if not labels and not (spec.score or (score and len(table.columns) <= len(spec.item) + 2)):
        labels = label_columns(table, spec, manifest.tasks[:1])
    if score and score not in labels.values():
        named["_score"] = score
    return _select(table, named | labels, keep_own=False)
