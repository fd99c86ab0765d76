"""Turn each shape of file into one of three: a row per item, per rating, or per prediction.

Each function writes a SELECT over a Table. The release's own columns are kept, and those that the
manifest names appear under those names.
"""

import json

from ...errors import InputError
from ...manifest.model import Manifest
from ...manifest.sections import NA_MARKERS, Annotations, Items, KeyedFile, Predictions, Task
from ...text import fold
from ...warehouse.quoting import identifier, literal, literals
from ..files.columns import LACKS_PATH, LEFT_OUT, N_LEFT_OUT, TAGS, Table, left_out, refuse, tags
from ..files.exports import prodigy
from .nesting import spread

SPLIT_KEY = "labelaudit item"
"""The column that holds the key, once ids that splits share have been told apart."""
MAX_VOTES = 100_000
ONLY_ONE_FILE = ' If only one file has it, give the task `files = ["gold"]` or `["annotations"]`.'


def wanted_columns(manifest: Manifest, spec: KeyedFile) -> list[str]:
    """Every name that a section might look for, which is how its header row is recognised."""
    names = [*spec.item, *spec.explode, *spec.skip]
    names += [name for entry in spec.join for name in entry.on]
    names += [name for stacked in spec.stack.values() for name in stacked]
    names += [spec.columns.get(task.name, task.column) for task in manifest.tasks]
    names += [name for task in manifest.tasks for name in task.one_hot_columns.values()]
    if isinstance(spec, Items):
        names += [*described_columns(manifest, spec)]
    if isinstance(spec, Annotations):
        names += [spec.annotator, *spec.annotators, *spec.counts.values()]
        names += [*spec.spread, *spec.spread.values()]
        names += filter(None, [spec.order, spec.confidence])
        names += manifest.annotators.groups if manifest.annotators else []
    if isinstance(spec, Predictions):
        names += [spec.system, *spec.systems]
    return names


def described_columns(manifest: Manifest, spec: Items) -> list[str]:
    others = [spec.span, manifest.design.text_group, manifest.design.author]
    return [*spec.text, *spec.slice_columns, *filter(None, others)]


def item_key(table: Table, spec: KeyedFile, manifest: Manifest) -> str:
    if SPLIT_KEY in table.columns:
        return identifier(SPLIT_KEY)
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


def _or_plain(table: Table, value: str) -> tuple[str, str]:
    """A label at a dotted path, and whether the path is absent. A plain cell is its own label."""
    if value not in table.paths:
        return value, "false"
    outer, key = table.paths[value]
    is_plain = f"not regexp_matches({outer}, '^\\s*[{{{'[' if key.isdigit() else ''}]')"
    lacks_key = f"not contains({outer}, {literal(json.dumps(key, ensure_ascii=False))})"
    value = f"if({is_plain}, {outer}, {value})"
    return value, f"coalesce({value} is null and is_filled({outer}) and {lacks_key}, false)"


def _select(
    table: Table, named: dict[str, str], labels: dict[str, str], *, keep_own: bool = True
) -> str:
    """The named columns, with the table's own after them; one whose name is taken gets a suffix."""
    found = {name: _or_plain(table, value) for name, value in labels.items()}
    named = named | {name: value for name, (value, _) in found.items()}
    selected = {fold(name): (name, value) for name, value in named.items()}
    for own in table.columns if keep_own and table.keeps_own_columns else ():
        if own != SPLIT_KEY and selected.get(fold(own), ("", ""))[1] != identifier(own):
            name = own
            while fold(name) in selected or fold(name) == "rowid":
                name += "_1"
            selected[fold(name)] = (name, identifier(own))
    listed = ", ".join(f"{value} as {identifier(name)}" for name, value in selected.values())
    lacks_path = " or ".join(["false", *(lacks for _, lacks in found.values())])
    return f"select {listed}, {tags({LACKS_PATH: lacks_path})} from {table.sql}"


def is_row_per_rating(manifest: Manifest) -> bool:
    """Whether the items' columns stand on each rating's row, in the annotations file."""
    marks, items = manifest.annotations, manifest.item_file
    if not marks or marks.path != items.path or marks.annotators or marks.counts:
        return False
    if (marks.sheet, marks.records) != (items.sheet, items.records):
        return False
    is_inside = (f"{key}.".startswith(f"{name}.") for key in marks.item for name in marks.explode)
    return not marks.explode or any(is_inside)


def is_gathered(manifest: Manifest) -> bool:
    """Whether an item may stand on several rows: in each project, or for each annotator."""
    marks = manifest.annotations
    if not marks or marks is not manifest.item_file:
        return False
    is_signed = bool(marks.export or (marks.explode and not marks.anonymous))
    return is_signed or is_row_per_rating(manifest)


def items(table: Table, manifest: Manifest) -> str:
    spec = manifest.item_file
    named = {"item_id": item_key(table, spec, manifest)}
    named |= {name: table.column(name) for name in described_columns(manifest, spec)}
    labels = label_columns(table, spec, manifest.tasks_in("gold"))
    if not is_row_per_rating(manifest):
        rows = _select(table, named, labels)
        if not is_gathered(manifest):
            return rows
        described = ", ".join(map(identifier, named))
        kept = f"({rows}) where {LEFT_OUT} is null"
        return f"select distinct on ({described}) * from {kept} order by all"
    key = named.pop("item_id")
    named |= {name: _or_plain(table, value)[0] for name, value in labels.items()}
    values = [f"min(nullif({value}, '')) as {identifier(name)}" for name, value in named.items()]
    # Files that are splits may each start their ids again.
    groups = [key, named[spec.split_column or ""]] if isinstance(spec.path, dict) else [key]
    return (
        f"select {', '.join([f'{key} as item_id', *values, tags(TAGS)])} from {table.sql} as rated "
        f"where rated.{LEFT_OUT} is null and ({key} >= '!' or is_filled({key})) "
        f"group by {', '.join(groups)} order by 1"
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
    if spec.spread:
        table = spread(table, spec, tasks, list(named.values()))
    groups = (
        manifest.annotators.groups if manifest.annotators and not manifest.annotators.path else []
    )
    for name in filter(None, [spec.order, spec.confidence, *groups]):
        named[name] = table.column(name, inner_first=True)
    return _select(table, named, label_columns(table, spec, tasks))


def _wide(table: Table, spec: Annotations, tasks: list[Task], key: str) -> str:
    extras = [name for name in (spec.order, spec.confidence) if name]
    fields = list(dict.fromkeys([*(task.column for task in tasks), *extras]))
    if len(fields) > 1 and "{task}" not in spec.pattern:
        raise InputError(
            'several columns for each annotator need a `pattern`, as "{task}_{annotator}"'
        )
    cells = {
        name: [
            table.column(spec.pattern.replace("{task}", name).replace("{annotator}", who))
            for who in spec.annotators
        ]
        for name in fields
    }
    is_rated = [
        " or ".join(
            "true" if task.empty else f"coalesce(is_filled({cells[task.column][place]}), false)"
            for task in tasks
        )
        for place in range(len(spec.annotators))
    ]
    # Most cells of a sparse file are empty, so one last row, with no annotator, counts them all.
    selected = [f"{key} as item_id", f"unnest([{literals(spec.annotators)}, null]) as annotator"]
    selected += [f"unnest([{', '.join(own)}]) as {identifier(name)}" for name, own in cells.items()]
    unrated = left_out(("annotator is null", "missing"))
    unrated[N_LEFT_OUT] = f"if(annotator is null, {len(is_rated)} - _n_rated, 1)"
    return f"""
        select item_id, annotator, {", ".join(map(identifier, fields))}, {tags(unrated)}
        from (
            select {", ".join(selected)}, {tags()},
                unnest(_rated) as _is_rated, len(list_filter(_rated, lambda r: r)) as _n_rated
            from (select *, [{", ".join(is_rated)}] as _rated from {table.sql})
        )
        where coalesce(_is_rated, _n_rated < {len(is_rated)})"""


def _counts(table: Table, spec: Annotations, tasks: list[Task], key: str) -> str:
    if len({task.column for task in tasks}) > 1:
        raise InputError('vote counts fill one task; give the others `files = ["gold"]`')
    cells = [table.column(name) for name in spec.counts.values()]
    counts = f"""(
        select {key} as item_id, unnest([{literals(spec.counts)}]) as label, {tags()},
            unnest([{", ".join(f"if({LEFT_OUT} is null, stripped({c}), null)" for c in cells)}])
                as written
        from {table.sql})"""
    # A count is whole, so "1,000" and "1.000" are a thousand, unless every count ends that way.
    (has_decimals,) = table.first_row(f"""
        select bool_and(regexp_full_match(written, '\\d+[.,]000'))
            and (bool_or(starts_with(written, '0')) or bool_and(contains(written, '.')))
        from {counts} where written != ''""") or [False]
    mark = (
        "if(contains(written, ','), ',', '.')"
        if has_decimals
        else "if(contains(written, ','), '.', ',')"
    )
    markers = literals([*spec.missing, *NA_MARKERS, ""])
    message = f"a vote count must be a whole number from 0 to {MAX_VOTES:,}; see item "
    unvoted = left_out(("n_votes = 0", "missing")) | {N_LEFT_OUT: "0"}
    return f"""
        select item_id, cast(null as varchar) as annotator, label as {identifier(tasks[0].column)},
            {tags(unvoted)}
        from (
            select *, unnest(range(greatest(n_votes, 1)))
            from (
                select *, number_in(written, {mark}) as number, case
                    when number between 0 and {MAX_VOTES} and number % 1 = 0
                        then cast(number as bigint)
                    when lower(coalesce(written, '')) in ({markers.lower()}) then 0
                    else {refuse(message, "item_id")} end as n_votes
                from {counts}
            )
        )"""


def predictions(table: Table, spec: Predictions, manifest: Manifest, default_name: str) -> str:
    named = {"item_id": item_key(table, spec, manifest)}
    if spec.systems:
        named["system"] = f"unnest([{literals(spec.systems)}])"
        named[manifest.tasks[0].column] = f"unnest([{', '.join(map(table.column, spec.systems))}])"
        return _select(table, named, {}, keep_own=False)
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
    scores = {"_score": score} if score and score not in labels.values() else {}
    return _select(table, named | scores, labels, keep_own=False)
