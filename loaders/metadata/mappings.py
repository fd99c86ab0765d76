"""Read the file that says which label each code stands for."""

from ...errors import InputError
from ...manifest.sections import File
from ..files.one_file import format_of
from ..files.reader import Reader

MAX_CODES = 10_000


def _rows(reader: Reader, name: str) -> list[list[str]]:
    """The cells of each row. A name may hold commas, so a text file is split only at tabs."""
    is_table = format_of(name, File(path=[name])) == "json" or name.lower().endswith(".csv")
    spec = File(path=[name], header=False, format=None if is_table else "lines")
    rows = [list(cells.values()) for _, cells, _ in reader.rows(spec, "mapping", ["_key"])]
    if is_table:
        return rows
    if all("\t" in line for (line,) in rows):
        return [line.split("\t", 1) for (line,) in rows]
    parts = [line.split(maxsplit=1) for (line,) in rows]
    return parts if all(len(cells) == 2 and _is_code(cells[0]) for cells in parts) else rows


def _is_code(cell: str) -> bool:
    return cell.strip().rstrip(":.,").removeprefix("-").isdecimal()


def codes_in(reader: Reader, name: str) -> dict[str, str]:
    """Each code's label. A list of labels alone counts from 0."""
    rows = _rows(reader, name)
    if len(rows) > MAX_CODES or len(rows[0]) > 2:
        raise InputError(
            f"{name}: a `map_file` has a code and a label on each of up to {MAX_CODES:,} rows"
        )
    if len(rows[0]) == 1:
        return {str(code): label for code, (label,) in enumerate(rows)}
    if all(_is_code(second) for _, second in rows[1:]) and not _is_code(rows[-1][0]):
        rows = [cells[::-1] for cells in rows]
    if len(rows) > 1 and not _is_code(rows[0][0]) and _is_code(rows[-1][0]):
        # The first row is a header.
        rows = rows[1:]
    return {code.strip().rstrip(":.,"): label.strip() for code, label in rows}


def apply_map_files(reader: Reader) -> None:
    for task in reader.release.manifest.tasks:
        if task.map_file:
            try:
                codes = codes_in(reader, task.map_file).items()
                read = {code: task.label(label) if task.labels else label for code, label in codes}
            except ValueError as error:
                raise InputError(f"{task.map_file}: {error}") from None
            task.map = read | task.map
