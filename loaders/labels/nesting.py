"""Give a row to each of a row's stacked columns, and to each element of its lists."""

from dataclasses import replace

from ...manifest.sections import KeyedFile
from ...warehouse.quoting import literal, literals
from ..files.columns import LEFT_OUT, Table, left_out, refuse


def _exploded(table: Table, spec: KeyedFile, names: list[str]) -> Table:
    """A row for each element of these lists or objects, which run in parallel."""
    lists, keys, cells = {}, {}, [table.column(name) for name in names]
    for name, found in zip(names, cells, strict=True):
        cell = f"if({LEFT_OUT} is null, {found}, null)"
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
    lengths = ", ".join(f"coalesce(len({values}), 0)" for values in lists.values())
    uneven = refuse("the lists differ in length for item ", table.find(spec.item[0]) or "'?'")
    length = f"if(least({lengths}) = greatest({lengths}), least({lengths}), {uneven})"
    is_absent = f"{cells[0]} is null and {cells[0] in table.paths}"
    # A row with no elements stays, as one that is left out.
    added = {
        name: f"unnest(if(len({values}) > 0, {values}, [null]))"
        for name, values in (lists | keys).items()
    }
    reasons = left_out(
        (f"{length} = 0 and {is_absent}", "no such path"), (f"{length} = 0", "missing")
    )
    return replace(
        table.adding(added, reasons), prefixes=[*(f"{n}." for n in names), *table.prefixes]
    )


def unnested(table: Table, spec: KeyedFile) -> Table:
    for name, stacked in spec.stack.items():
        table = table.adding(
            {
                name: f"unnest([{', '.join(map(table.column, stacked))}])",
                f"{name}._column": f"unnest([{literals(stacked)}])",
            }
        )
    # A list that lies inside another is exploded after it.
    waiting = list(spec.explode)
    while waiting:
        level = [name for name in waiting if not name.startswith(tuple(f"{n}." for n in waiting))]
        table = _exploded(table, spec, level)
        waiting = [name for name in waiting if name not in level]
    return table
