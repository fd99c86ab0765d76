"""Number the rows of a file whose key is `_row`, so that a blank row never shifts the rest."""

from ...errors import InputError
from ...warehouse.rows import one_row
from ...warehouse.sessions import Connection
from ..sources.folders import Located
from .columns import LEFT_OUT, RECORD
from .ledger import FileAccount


class Positions:
    """A blank row is either an item with nothing on it, or mere spacing.

    In the item file it is an item if there is one column, where the two look the same. In a file
    that is joined to it, it is whichever gives that file as many rows as there are items.
    """

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.items_blank: str | None = None
        self.split_prefixes: dict[str | None, str] = {}

    def prefix(self, file: Located, files: list[Located], role: str, do_follow: bool) -> str:
        """What comes before a row's number. A file about one split takes that split's."""
        own = f"{file.name}:" if do_follow else ""
        if file.split is None or sum(other.split == file.split for other in files) > 1:
            return own
        if role in ("gold", "items"):
            self.split_prefixes[file.split] = own
        return self.split_prefixes.get(file.split, own)

    def numbered(self, rows: str, account: FileAccount, n_items: int | None) -> str:
        """The rows with `_position`. Blank rows that hold one are no longer left out."""
        n_filled, last, blanks = one_row(
            self.connection,
            f"""select count(*) filter ({LEFT_OUT} is null),
                coalesce(max({RECORD}) filter ({LEFT_OUT} is null), 0),
                coalesce(list({RECORD}) filter ({LEFT_OUT} = 'blank'), [])
            from {rows}""",
        )
        inner = [record for record in blanks if record < last]
        blank = account.place(min(inner)) if inner else None
        if n_items is None:
            self.items_blank = blank
            do_hold = len(account.relation.columns) == 1
        else:
            do_hold = n_filled + len(inner) <= n_items <= n_filled + len(blanks)
            if (blank or self.items_blank) and not do_hold and n_filled != n_items:
                raise InputError(
                    f"{blank or self.items_blank}: rows are joined by position, and this blank row "
                    f"may or may not stand for an item: {account.file.name} has {n_filled:,} "
                    f"filled rows, for {n_items:,} items. Remove the row, or put NA in it"
                )
        holds = f"{do_hold} and {LEFT_OUT} = 'blank' and {RECORD} < {last}"
        return f"""(
            select *, count(*) filter ({LEFT_OUT} is null) over (order by {RECORD}) as _position
            from (select * replace (if({holds}, null, {LEFT_OUT}) as {LEFT_OUT}) from {rows})
            order by {RECORD})"""
