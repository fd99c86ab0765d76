"""Store the outputs of off-the-shelf scorers, and the scores that come with predictions."""

from ...manifest.sections import NA_MARKERS, Scorers
from ...warehouse.quoting import literals
from ...warehouse.rows import one_row
from ..files.columns import Table, tags
from ..files.reader import Reader
from .joined import joined, with_known_ids
from .shapes import item_key
from .store import Stored, keyed_plan, with_default_key


def _is_gap(markers: list[str]) -> str:
    """SQL for an output that is no answer: a marker, or a stray word among a scorer's numbers."""
    is_number = "as_number(output) is not null"
    is_filled = f"label_key(output) not in (select label_key(unnest([{literals([*markers, ''])}])))"
    is_usual = f"lower(stripped(output)) not in ({literals(NA_MARKERS).lower()})"
    share = (
        f"avg(({is_number})::int) filter ({is_filled} and {is_usual}) over (partition by scorer)"
    )
    return f"output is null or not {is_filled} or (not {is_number} and {share} > 0.8)"


def store_scorers(reader: Reader, stored: Stored) -> None:
    manifest, n_unknown = reader.release.manifest, 0
    for entry, table in zip(manifest.predictions, stored.predictions, strict=True):
        if "_score" in table.columns:
            columns = "item_id, system as scorer, _score as output, rowid as turn"
            scores = f"select {columns} from {table.sql}"
            reader.connection.execute(f"""
                create or replace temp table _scores as
                select *, {_is_gap(entry.missing)} as is_gap from {with_known_ids(scores)};
                insert into scorer_outputs select known_id, scorer, output from _scores
                where scorer != '' and known_id is not null and not is_gap order by turn""")
            if n_gaps := reader.count("from _scores where is_gap and is_filled(output)"):
                note = "scores are no number, and were left out of the association with gold"
                reader.release.notes["skipped", f"{table.name}, scores"] = (n_gaps, note)
    for place, entry in enumerate(manifest.scorers):
        spec = with_default_key(entry, manifest)

        def shape(table: Table, spec: Scorers = spec) -> str:
            outputs = f"""
                select {item_key(table, spec, manifest)} as item_id, {tags()},
                    unnest([{literals(spec.scorers)}]) as scorer,
                    unnest([{", ".join(map(table.column, spec.scorers))}]) as output
                from {table.sql}"""
            marked = f"select *, {_is_gap(spec.missing)} as is_gap from ({outputs})"
            return joined(marked, "scorer, output", "is_gap", "known_id, scorer")

        name = f"_scorers_{place}"
        table = reader.store(
            keyed_plan(reader.release, name, spec, "scorers", shape, stored.shared_ids)
        )
        stored.others.append(table)
        reader.connection.execute(f"insert into scorer_outputs from {name}")
        unknown = (
            f"select sum(n_rows) from ({table.dropped}) where outcome in ('no id', 'unknown item')"
        )
        n_unknown += one_row(reader.connection, unknown)[0] or 0
    if n_unknown:
        note = "outputs name no item of the release"
        reader.release.notes["unmatched", "scorers"] = (n_unknown, note)
