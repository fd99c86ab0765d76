"""How many rows each file holds, and on which line each of its records starts."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from ...warehouse.quoting import identifier
from ...warehouse.rows import Rows, one_row
from ...warehouse.sessions import Connection
from ..sources.folders import Located
from .decoding import open_bytes
from .one_file import Relation


@dataclass
class FileAccount:
    """One table of one file. Its records are numbered from 1, blank rows included."""

    file_no: int
    file: Located
    relation: Relation
    n_records: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    """Rows that Python left out. The SQL counts those of the tables of labels."""

    @cached_property
    def n_other_lines(self) -> int:
        """In a file that DuckDB read in place: its empty lines, and the further lines of cells."""
        if self.relation.n_header_lines is None:
            return 0
        n_lines, block, last = 0, b"", b""
        with open_bytes(self.file.path) as file:
            while block := file.read(1 << 20):
                n_lines += block.count(b"\n") or block.rstrip(b"\r").count(b"\r")
                last = block
        n_lines += not last.endswith(b"\n")
        return max(n_lines - self.relation.n_header_lines - self.n_records, 0)

    def lines(self, records: Collection[int]) -> dict[int, int]:
        """The line of each of these records; nothing for a format without lines."""
        if self.relation.n_header_lines is not None and not self.n_other_lines:
            return {record: record + self.relation.n_header_lines for record in records}
        starts = enumerate(islice(self.relation.lines(), max(records)), 1)
        return {record: line for record, line in starts if record in records}

    def place(self, record: int) -> str:
        line = self.lines({record}).get(record)
        return f"{self.file.name}, " + (f"line {line}" if line else f"record {record}")

    def rows(self, connection: Connection) -> Rows:
        """Its rows of the table `file_rows`."""
        relation, n_empty = self.relation, self.relation.n_empty + self.n_other_lines
        if self.n_other_lines and relation.has_quoting:
            text = f"concat({', '.join(map(identifier, relation.columns))})"
            n_breaks = f"strlen({text}) - strlen(replace({text}, chr(10), ''))"
            n_empty -= one_row(connection, f"select sum({n_breaks}) from {relation.sql}")[0]
        before = Counter({"above the header": relation.n_above, "blank": n_empty})
        counts = +before + self.left_out + Counter(all=(+before).total() + self.n_records)
        own = {"file_no": self.file_no, "file": self.file.name}
        return [own | {"outcome": outcome, "n_rows": n} for outcome, n in counts.items()]
