"""The general reshaping steps: stack columns, explode lists, and spread rows into tasks."""

import re
from dataclasses import replace

from ...errors import InputError
from ...manifest.sections import Annotations, KeyedFile, Task
from ...text import fold
from ...warehouse.quoting import identifier, literal, literals
from ..files.columns import FILE_NO, LEFT_OUT, N_LEFT_OUT, RECORD, Table, left_out, refuse


def _exploded(table: Table, spec: KeyedFile, names: list[str]) -> Table:
    """A row for each element of these lists or objects, which run in parallel."""
    lists, keys, cells = {}, {}, [table.column(name) for name in names]
    for name, found in zip(names, cells, strict=True):
        cell = f"if({LEFT_OUT} is null, {table.as_json(found)}, null)"
        is_object = f"starts_with(ltrim({cell}), '{{') and json_valid({cell})"
        split = f"string_split({cell}, {literal(spec.list_separator)})"
        if not spec.list_separator:
            message = f"{name!r} is not a list; give the `list_separator` between its values"
            split = f"if({cell} != '', {refuse(message)}, null)"
        lists[name] = (
            f"case when {is_object} then json_extract_string({cell}, '$.*') "
            f"else coalesce(parsed_list({cell}), list_transform({split}, lambda v: trim(v))) end"
        )
        keys[f"{name}._key"] = (
            f"case when {is_object} then json_keys({cell}) "
            f"else cast(range(1, len({lists[name]}) + 1) as varchar[]) end"
        )
    # The lists are made first: beside an unnest, a long cell would be parsed for each element.
    made = {f"labelaudit list {name}": values for name, values in (lists | keys).items()}
    listed = table.adding(
        made | {"labelaudit is absent": f"{cells[0]} is null and {cells[0] in table.paths}"}
    )
    lengths = ", ".join(f"coalesce(len({identifier(own)}), 0)" for own in list(made)[: len(names)])
    uneven = refuse("the lists differ in length for item ", table.find(spec.item[0]) or "'?'")
    length = f"if(least({lengths}) = greatest({lengths}), least({lengths}), {uneven})"
    reasons = left_out(
        (f'{length} = 0 and "labelaudit is absent"', "no such path"), (f"{length} = 0", "missing")
    )
    # A row with no elements stays, as one that is left out.
    added = {
        name: f"unnest(if(len({own}) > 0, {own}, [null]))"
        for name, own in zip(lists | keys, map(identifier, made), strict=True)
    }
    rows = replace(listed.adding({}, reasons), columns=table.columns).adding(added)
    return replace(rows, prefixes=[*(f"{name}." for name in names), *table.prefixes])


def stacked_columns(table: Table, spec: KeyedFile, names: list[str]) -> dict[str, str]:
    """A stack's columns by their keys: what a pattern's * matches, or their place in a list."""
    if len(names) > 1 or names[0].count("*") != 1 or table.find(names[0]):
        return {str(place): name for place, name in enumerate(names, 1)}
    pattern = re.compile(
        "(.+)".join(map(re.escape, names[0].split("*"))), re.IGNORECASE | re.DOTALL
    )
    named = {"_file", "_folder", "_row", "_key", fold(getattr(spec, "annotator", ""))}
    matches = (pattern.fullmatch(own) for own in table.columns if fold(own) not in named)
    if found := {match[1]: match[0] for match in matches if match}:
        return found
    raise InputError(f"{table.name}: no column matches {names[0]!r}")


def _stacked(table: Table, spec: KeyedFile) -> Table:
    """A row for each key of the stacks, which run in parallel."""
    stacks = {name: stacked_columns(table, spec, own) for name, own in spec.stack.items()}
    keys = list(dict.fromkeys(key for own in stacks.values() for key in own))
    if any(len(own) > 1 and len(own) != len(keys) for own in spec.stack.values()):
        raise InputError(f"{table.name}: the lists of `stack` differ in length")
    added = {}
    for name, own in stacks.items():
        cells = (table.column(own[key]) if key in own else "null" for key in keys)
        added[name] = f"unnest([{', '.join(cells)}])"
        added[f"{name}._key"] = f"unnest([{literals(keys)}])"
        added[f"{name}._column"] = f"unnest([{', '.join(literal(own.get(k)) for k in keys)}])"
    # The stacked columns would otherwise be copied onto each of the new rows.
    gone = {fold(name) for own in stacks.values() for name in own.values()}
    rows = table.adding(added)
    rows = replace(rows, columns=[c for c in rows.columns if fold(c) not in gone or c in added])
    is_unused = f"not is_filled(concat({', '.join(map(identifier, stacks))}))"
    return rows.adding({}, left_out((is_unused, "missing")))


def unnested(table: Table, spec: KeyedFile) -> Table:
    if spec.stack:
        table = _stacked(table, spec)
    # A list that lies inside another is exploded after it.
    waiting = list(spec.explode)
    while waiting:
        outer = tuple(f"{name}." for name in waiting)
        level = [name for name in waiting if name in table.columns or not name.startswith(outer)]
        table = _exploded(table, spec, level)
        waiting = [name for name in waiting if name not in level]
    return table


def spread(table: Table, spec: Annotations, tasks: list[Task], rating: list[str]) -> Table:
    """Gather a rater's rows about an item, each of which names its task, onto the first of them."""
    ((asked, answer),) = spec.spread.items()
    question, cell = f"label_key({table.column(asked)})", table.column(answer)
    wanted = {
        task.column: f"label_key({literal(spec.columns.get(task.name, task.column))})"
        for task in tasks
    }
    is_other = f"coalesce({question}, '') not in ({', '.join(wanted.values())})"
    table = table.adding({}, left_out((is_other, "skipped")))
    # A second answer to one question starts another rating, so that it counts as a repeat.
    keys, order = ", ".join([*rating, LEFT_OUT]), f"order by {FILE_NO}, {RECORD}"
    table = table.adding({"_turn": f"row_number() over (partition by {keys}, {question} {order})"})
    same = f"partition by {keys}, _turn"
    answers = {
        spec.columns.get(
            task.name, task.column
        ): f"max(if({question} = {wanted[task.column]}, {cell}, null)) over ({same})"
        for task in tasks
    }
    is_later = f"{LEFT_OUT} is null and row_number() over ({same} {order}) > 1"
    moved = left_out((is_later, "used")) | {N_LEFT_OUT: f"if({is_later}, 0, {N_LEFT_OUT})"}
    rows = table.adding(answers, moved)
    kept = [
        own
        for own in rows.columns
        if own in answers or fold(own) not in map(fold, ("_turn", asked, answer))
    ]
    return replace(rows, sql=f"(from {rows.sql} {order})", columns=kept)
