"""Where a release's files are, as Spark is to read them."""

import re
from pathlib import Path

from ...errors import InputError
from ...loaders.files.one_file import format_of
from ...loaders.sources.release import Release
from ...manifest.model import Manifest
from ...manifest.sections import File

STORAGE = re.compile(r"(s3a?|gs|abfss?|wasbs?|hdfs|dbfs):/")
CSV_OPTIONS = {"header": "true", "quote": '"', "escape": '"', "mode": "FAILFAST"}


def refuse_unsupported(manifest: Manifest) -> None:
    sections = [manifest.item_file, *filter(None, [manifest.annotations]), *manifest.predictions]
    for section in sections:
        shaped = [
            key
            for key in (
                "annotators",
                "counts",
                "join",
                "spread",
                "stack",
                "explode",
                "export",
                "systems",
                "order_format",
            )
            if getattr(section, key, None)
        ]
        shaped += ["header"] if not section.has_header or section.header_rows > 1 else []
        if shaped or isinstance(section.path, dict):
            raise InputError(
                f"Spark reads long-format tables, without `{(shaped or ['path'])[0]}` as it is "
                "given here"
            )
    if manifest.scorers or any(task.one_hot for task in manifest.tasks):
        raise InputError("Spark reads long-format tables, without [[scorers]] or `one_hot`")


def locate(release: Release, spec: File, role: str) -> tuple[str, list[str]]:
    """The format, and the table names, storage addresses or local paths."""
    places, kind = [], "table"
    for name in spec.path:
        if spec.format == "table":
            if not re.fullmatch(r"\w+(\.\w+){0,2}", name):
                raise InputError(f"{name!r} is not the name of a catalog table")
            places.append(name)
        elif STORAGE.match(name):
            places.append(name)
            kind = format_of(name, spec)
        else:
            files = release.find(name, role)
            folder = (release.data or release.home) / name
            # Given the folder, Spark also finds the columns that partition it.
            paths: list[Path] = (
                [folder.resolve()] if folder.is_dir() else [file.path for file in files]
            )
            places += [re.sub(r"([*?\[\]{}\\])", r"\\\1", str(path.absolute())) for path in paths]
            kind = format_of(files[0].name, spec)
    if kind not in ("csv", "tsv", "parquet", "table"):
        raise InputError(
            f"{next(iter(spec.path))}: Spark reads Parquet, CSV and catalog tables, not {kind}"
        )
    return kind.replace("tsv", "csv"), places
