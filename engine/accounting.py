"""Store how many rows each file holds, and name the file and line of each fault."""

from ..errors import InputError
from ..loaders.files.reader import Reader
from ..warehouse.quoting import literal
from ..warehouse.rows import Rows, insert, one_row


def file_rows(reader: Reader) -> Rows:
    return [row for one in reader.accounts.values() for row in one.rows(reader.connection)]


def store_fault_lines(reader: Reader) -> None:
    connection = reader.connection
    at_fault = connection.execute("""
        select file_no, list(distinct record) from fault_examples
        where record is not null group by file_no""").fetchall()
    connection.execute("create temp table _lines (file_no integer, record bigint, line bigint)")
    for file_no, own in at_fault:
        lines = reader.account(file_no).lines(set(own)).items()
        insert(
            connection, "_lines", ({"file_no": file_no, "record": r, "line": n} for r, n in lines)
        )
    if at_fault:
        connection.execute("""
            update fault_examples as f set line = l.line from _lines as l
            where f.file_no = l.file_no and f.record = l.record""")


def raise_refusal(reader: Reader) -> None:
    """Stop at the first cell that cannot be read without the user's word."""
    found = reader.connection.execute("from refusals order by all limit 1").fetchone()
    if not found:
        return
    source_no, question_no, cell, file, message = found
    first = reader.connection.execute(f"""
        select file_no, record from label_cells join row_origins using (source_no, row_no)
        where source_no = {source_no} and question_no = {question_no} and cell = {literal(cell)}
        order by row_no limit 1""").fetchone()
    raise InputError(f"{reader.account(first[0]).place(first[1]) if first else file}: {message}")


def refuse_without_labels(reader: Reader) -> None:
    """With no usable label every check would pass or be skipped, which would mislead."""
    if not one_row(reader.connection, "select count(*) from vote_counts")[0]:
        strays = one_row(
            reader.connection,
            """
            select string_agg(distinct concat(chr(39), detail, chr(39)), ', '), any_value(file)
            from fault_examples where fault = 'off_scale' and turn <= 5""",
        )
        found = (
            f" {strays[1]} has {strays[0]}: correct `labels`, or add a `map`." if strays[0] else ""
        )
        raise InputError(f"no row has both an item id and a label on its task's scale.{found}")
