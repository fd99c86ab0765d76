"""Cells that hold a Python list or dict, as pandas writes them to CSV."""

from ...warehouse.quoting import literal

TOKEN = r"""(?s)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[\w.+-]+|."""
OPENING = r"""^\s*(\{\s*('|-?\d+\s*:)|\[[\s\[(]*(\{\s*'|\(|'))"""
RESPELT = {"\\'": "'", '"': '\\"', "\\x": "\\u00"}


def is_python(cell: str) -> str:
    """SQL for a cell that opens as Python's own output does, and as JSON cannot."""
    return f"regexp_matches({cell}, {literal(OPENING)})"


def as_json(cell: str) -> str:
    """SQL for the same value as JSON. Numbers become strings, so that they can be keys."""
    inner = "t[2:-2]"
    for python, json in RESPELT.items():
        inner = f"replace({inner}, {literal(python)}, {literal(json)})"
    token = rf"""case
        when starts_with(t, chr(39)) then concat('"', {inner}, '"')
        when t in ('None', 'nan', 'null') then 'null'
        when t in ('True', 'False') then lower(t)
        when t = '(' then '[' when t = ')' then ']'
        when regexp_matches(t, '^[\w.+-]') then concat('"', t, '"')
        else t end"""
    tokens = f"list_transform(regexp_extract_all({cell}, {literal(TOKEN)}), lambda t: {token})"
    return f"if({is_python(cell)}, array_to_string({tokens}, ''), {cell})"
