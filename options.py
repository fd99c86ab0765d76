"""The arguments and options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Format = StrEnum("Format", ["table", "csv", "json", "markdown", "latex"])
Engine = StrEnum("Engine", ["duckdb", "spark"])
FailOn = StrEnum("FailOn", ["error", "warning", "info", "never"])

Source = Annotated[
    str,
    Argument(
        help="A folder, a file, a GitHub or Hugging Face address, a manifest or a built-in name."
    ),
]
Label = Annotated[
    list[str] | None, Option(help="With no manifest: the column of labels. Repeatable.")
]
Item = Annotated[
    list[str] | None, Option(help="With no manifest: the column of item ids. Repeatable.")
]
Annotator = Annotated[
    list[str] | None,
    Option(
        help="With no manifest: the column of annotator ids, or none. Repeat it to name a "
        "column for each annotator."
    ),
]
Positive = Annotated[str | None, Option(help="With no manifest: the positive one of two labels.")]
Encoding = Annotated[
    str | None, Option(help="With no manifest: the encoding of the files that are not UTF-8.")
]
Files = Annotated[
    list[str] | None,
    Option(help="With no manifest: a file, folder or pattern to keep to. Repeatable."),
]
Data = Annotated[Path | None, Option(help="The folder that holds the release's files.")]
Target = Annotated[Path | None, Option(help="The warehouse to write. Default: NAME.duckdb.")]
Db = Annotated[
    Path | None,
    Option(envvar="LABELAUDIT_DB", help="The warehouse. Default: the only one in this folder."),
]
Output = Annotated[Format, Option("--format", help="How to print the rows.")]
Predictions = Annotated[
    list[Path] | None, Option(help="A file of predictions to score. Repeatable.")
]
GatedText = Annotated[Path | None, Option(help="A file of text to join by item, and never show.")]
Ref = Annotated[str | None, Option(help="Another revision of a remote release.")]
Refresh = Annotated[
    bool,
    Option("--refresh", help="Fetch licence and gating metadata, and files at plain URLs, anew."),
]
Threads = Annotated[int | None, Option(min=1, help="Default: all cores.")]
MemoryLimit = Annotated[str | None, Option(help="Such as 2GB. Work past it spills to disk.")]
EngineChoice = Annotated[Engine, Option(help="Where the row-level SQL runs.")]
Master = Annotated[
    str | None, Option(help="The Spark master's URL, or sc://HOST for Spark Connect.")
]
