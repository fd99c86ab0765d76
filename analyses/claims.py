"""Run each claim's query, and store the number that it gives."""

from ..errors import InputError, unknown
from ..loaders.sources.release import Release
from ..manifest.model import Manifest
from ..manifest.printed import parse_claimed
from ..manifest.sections import Claim
from ..text import fold
from ..warehouse.label_keys import label_keys
from ..warehouse.queries import NO_ROW, one_number
from ..warehouse.quoting import identifier, literal
from ..warehouse.rows import column, insert
from ..warehouse.sessions import Connection

SPELT_FREELY = ("dimension", "slice", "label")
NAMES = ("task", *SPELT_FREELY, "annotator", "system", "lexicon", "coefficient", "predictor")


def _conditions(claim: Claim, columns: list[str], manifest: Manifest) -> dict[str, str]:
    """The claim's conditions, which default to the whole release and the first task."""
    for name in (*claim.where, claim.column or ""):
        if fold(name) not in map(fold, columns):
            raise InputError(f"{claim.view} has " + unknown("column", name, columns))
    where = dict(claim.where)
    if "task" in columns:
        where.setdefault("task", manifest.tasks[0].name)
    if "dimension" in columns and "slice" not in where:
        where.setdefault("dimension", "all")
    if where.get("dimension") == "all":
        where["slice"] = where.get("slice", "all")
    if {"annotator_a", "annotator_b"} <= where.keys() and claim.column != "bias_index":
        where["annotator_a"], where["annotator_b"] = sorted(
            (where["annotator_a"], where["annotator_b"])
        )
    return dict(sorted(where.items()))


def _view_query(
    connection: Connection, claim: Claim, manifest: Manifest
) -> tuple[str, dict[str, str]]:
    listed = connection.execute("select name, columns from relations where topic != 'macros'")
    views = dict(listed.fetchall())
    if claim.view not in views:
        raise InputError(unknown("view", claim.view or "", views))
    where = _conditions(claim, views[claim.view], manifest)
    conditions = [
        f"label_key({name}) = label_key({literal(value)})"
        if name in SPELT_FREELY
        else f"{identifier(name)} = {literal(value)}"
        for name, value in where.items()
    ]
    query = f"select distinct {identifier(claim.column or '')} from {claim.view}"
    return query + (" where " + " and ".join(conditions) if conditions else ""), where


def _misspelling(connection: Connection, view: str, where: dict[str, str]) -> str | None:
    """The first name in a claim's conditions that its view does not have."""
    for name in (name for name in NAMES if name in where):
        known = column(
            connection, f"select distinct {name} from {view} where {name} is not null order by 1"
        )
        keys = label_keys([where[name], *map(str, known)])
        if keys[where[name]] not in (keys[str(value)] for value in known):
            return f"{view} has " + unknown(name, where[name], known).rstrip(".")
    return None


def evaluate(connection: Connection, release: Release) -> None:
    connection.execute("set lock_configuration = true")
    rows = []
    for claim in release.manifest.claims:
        query, where, computed = claim.sql, {}, None
        note = claim.unverifiable or "the manifest gives no way to compute it"
        try:
            if claim.view:
                query, where = _view_query(connection, claim, release.manifest)
            if release.describes_another_version(claim.version):
                note = f"it describes version {claim.version}, not {release.version or 'this one'}"
            elif query and not claim.unverifiable:
                computed, note = one_number(connection, query)
                if claim.view and note == NO_ROW:
                    note = _misspelling(connection, claim.view, where) or note
        except InputError as error:
            raise InputError(f"claim {claim.id!r}: {error}") from None
        low, high, is_strict = parse_claimed(claim.printed, claim.tolerance)
        # A slice's size does not depend on which label's row it is read from.
        ignored = "label" if (claim.view, claim.column) == ("base_rates", "n_items") else None
        spelt = label_keys(where.values())
        keys = {
            name: spelt[value] if name in SPELT_FREELY else value
            for name, value in where.items()
            if name != ignored
        }
        quantity = (
            f"{claim.view}.{claim.column} {keys}" if claim.view else " ".join((query or "").split())
        )
        dimension = fold(where.get("dimension", ""))
        version = claim.version if release.describes_another_version(claim.version) else ""
        rows.append(
            {
                "claim_no": len(rows),
                "claim": claim.id,
                "source": claim.source,
                "about": claim.about,
                "printed": claim.printed,
                "quantity": f"{claim.quantity or quantity or claim.id} {version}".strip(),
                "low": low,
                "high": high,
                "is_strict": is_strict,
                "view_name": claim.view,
                "column_name": claim.column,
                "slice": where.get("slice"),
                "query": query,
                "dimension": next(
                    (d for d in release.manifest.dimensions if fold(d) == dimension),
                    None,
                ),
                "computed": computed,
                "note": note,
            }
        )
    insert(connection, "claims", rows)
