"""The command line: parse, call, print. Each command imports only what it needs."""

import atexit
import gc
import os
import re
import shlex
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from .errors import InputError, Question
from .options import (
    Annotator,
    Data,
    Db,
    Encoding,
    Engine,
    EngineChoice,
    FailOn,
    Files,
    Format,
    GatedText,
    Item,
    Label,
    Master,
    MemoryLimit,
    Output,
    Positive,
    Predictions,
    Ref,
    Refresh,
    Source,
    Target,
    Threads,
)
from .warehouse.interrupts import stop_queries_on_signal

if TYPE_CHECKING:
    from .checks.findings import Finding
    from .draft.opening import Request
    from .warehouse.rows import Rows

app = typer.Typer(
    help="Audit a labelled benchmark release: its paper's numbers, trivial baselines and labels."
    "\n\nTry: labelaudit audit example",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

CLOSED_PIPE = 141


@contextmanager
def _progress() -> Iterator[Callable[[str], None]]:
    if not sys.stderr.isatty():
        yield lambda step: None
        return
    from rich.console import Console

    with Console(stderr=True).status("starting") as status:
        yield status.update


def _request(context: typer.Context) -> "Request":
    from .draft.opening import Request

    given = context.params
    answers = {
        name: given[name]
        for name in ("label", "item", "annotator", "positive", "files", "encoding")
    }
    data = given.get("data") and Path(given["data"])
    refresh = given.get("refresh", False)
    return Request(given["source"], answers, context.info_name, data, given["ref"], refresh, _say)


def _say_how_read(notes: "Rows") -> None:
    for note in notes:
        _say(note["note"] if note["kind"] == "read" else f"Unsure: {note['note']}.")


def _build(context: typer.Context, analyse: bool) -> Path:
    """Load a release with the options that `load` and `audit` share."""
    from .draft.opening import opened, outside_of
    from .engine import pipeline

    given = context.params
    db, gated_text = (given[key] and Path(given[key]) for key in ("db", "gated_text"))
    if given["master"] and given["engine"] != "spark":
        raise InputError("--master needs --engine spark")
    with _progress() as progress:
        progress("working out how to read the files")
        release, reading_notes, drafted = opened(_request(context))
    if context.info_name == "load":
        _say_how_read(reading_notes)
    if drafted and not db and context.info_name == "audit":
        db = outside_of(release, given["source"])
    with _progress() as progress, warnings.catch_warnings(record=True) as notes:
        options = pipeline.Options(
            [Path(path) for path in given["predictions"] or ()],
            gated_text,
            analyse,
            given["threads"],
            given["memory_limit"],
            given["engine"],
            given["master"],
            progress,
            reading_notes,
        )
        path = pipeline.load(release, db, options)
    for note in notes:
        _say(f"Note: {note.message}")
    return path


def _print_findings(findings: "list[Finding]", output: Format, as_table: Callable[[], str]) -> None:
    from .checks.findings import COLUMNS
    from .reports.output import print_rows

    if output == "table":
        print(as_table())
    else:
        print_rows(COLUMNS, (finding.row for finding in findings), output)


def _refuse_to_overwrite(path: Path | None) -> None:
    """A page or JUnit file may replace one that labelaudit wrote, and nothing else."""
    if path and not path.parent.is_dir():
        raise InputError(f"{path.parent}: no such folder")
    if path and path.exists() and path.stat().st_size:
        with path.open("rb") as file:
            if not re.search(
                rb'(name="generator" content|<testsuites name)="labelaudit"', file.read(300)
            ):
                raise InputError(
                    f"{path} is not one of labelaudit's pages or reports, so it was not replaced"
                )


@app.command()
def audit(
    context: typer.Context,
    source: Source,
    label: Label = None,
    item: Item = None,
    annotator: Annotator = None,
    positive: Positive = None,
    files: Files = None,
    encoding: Encoding = None,
    data: Data = None,
    db: Target = None,
    html: Annotated[Path | None, Option(help="Also write a self-contained page.")] = None,
    predictions: Predictions = None,
    gated_text: GatedText = None,
    analyse: Annotated[bool, Option("--analyse", hidden=True)] = True,
    ref: Ref = None,
    refresh: Refresh = False,
    threads: Threads = None,
    memory_limit: MemoryLimit = None,
    engine: EngineChoice = Engine.duckdb,
    master: Master = None,
    output: Output = Format.table,
) -> None:
    """Load a release, run every check and print the verdict.

    Exits with 0 whatever it finds; `validate` is the gate.

    Example: labelaudit audit example --html audit.html
    """
    from .checks import runner
    from .reports import verdict
    from .warehouse.opening import reading

    _refuse_to_overwrite(html)
    path = _build(context, analyse)
    with reading(warehouse=path) as connection:
        with _progress() as progress:
            progress("checking")
            findings = runner.validate(connection)
            if html:
                from .reports.page.panels import page

                progress("drawing")
                _refuse_to_overwrite(html)
                html.write_text(page(connection, findings), encoding="utf-8")
        _print_findings(findings, output, lambda: verdict.verdict(connection, findings, path))
    if any(finding.status == "crashed" for finding in findings):
        raise typer.Exit(2)


@app.command()
def load(
    context: typer.Context,
    source: Source,
    label: Label = None,
    item: Item = None,
    annotator: Annotator = None,
    positive: Positive = None,
    files: Files = None,
    encoding: Encoding = None,
    data: Data = None,
    db: Target = None,
    predictions: Predictions = None,
    gated_text: GatedText = None,
    analyse: Annotated[
        bool, Option("--analyse", help="Also look for shortcuts, duplicates and wrong labels.")
    ] = False,
    ref: Ref = None,
    refresh: Refresh = False,
    threads: Threads = None,
    memory_limit: MemoryLimit = None,
    engine: EngineChoice = Engine.duckdb,
    master: Master = None,
) -> None:
    """Build a release's warehouse.

    Example: labelaudit load mh-stigma --predictions runs.csv
    """
    path = _build(context, analyse)
    _say(f"Wrote {path}. Next: labelaudit report, sql or validate.")


@app.command()
def report(
    name: Annotated[str | None, Argument(help="Leave it out for the list.")] = None,
    by: Annotated[
        list[str] | None, Option(help="A slice column or crossing; '*' for all. Repeatable.")
    ] = None,
    task: Annotated[
        list[str] | None, Option(help="A task or multi-valued column; '*' for all. Repeatable.")
    ] = None,
    show_sql: Annotated[
        bool, Option("--show-sql", help="Print the query instead of running it.")
    ] = False,
    db: Db = None,
    output: Output = Format.table,
) -> None:
    """Print a canned report.

    Example: labelaudit report pairs --by batch
    """
    from .reports import canned
    from .reports.definitions import REPORTS
    from .reports.output import print_report, print_rows
    from .text import visible

    if name is None:
        print_rows(["report", "shows"], ((own, r.title) for own, r in REPORTS.items()), output)
        return
    from .warehouse.opening import find, reading

    name = canned.find_report(name)
    with reading(find(db), REPORTS[name].view) as connection:
        if show_sql:
            print(visible(canned.report_query(connection, name, by or (), task or ())))
            return
        if reason := canned.why_empty(connection, name):
            _say(f"Note: {reason}.")
        print_report(connection, name, by or (), task or (), output)


@app.command()
def sql(
    query: Annotated[
        str | None, Argument(help="One SELECT; - reads it from standard input.")
    ] = None,
    list_views: Annotated[
        bool, Option("--list", help="List the views, or the columns of the one named.")
    ] = False,
    db: Db = None,
    output: Output = Format.table,
) -> None:
    """Run a read-only query.

    Example: labelaudit sql "select batch, count(*) from items group by 1"
    """
    from .reports.output import print_result, print_rows
    from .warehouse.opening import find, reading
    from .warehouse.queries import LOAD_AGAIN, not_available, select

    text = sys.stdin.read() if query == "-" else query
    with reading(find(db), text) as connection:
        if list_views or text is None:
            from .warehouse import listing

            rows = listing.columns(connection, text) if text else listing.relations(connection)
            headings = ["column", "type", "comment"] if text else ["name", "columns"]
            print_rows(headings, iter(rows), output, most=len(rows))
            return
        if reason := not_available(connection, text):
            if LOAD_AGAIN in reason:
                raise InputError(reason)
            _say(f"Note: {reason}.")
        print_result(select(connection, text), output)


@app.command()
def validate(
    db: Db = None,
    fail_on: Annotated[FailOn, Option(help="The least severity that exits with 1.")] = FailOn.error,
    accepted: Annotated[
        Path | None, Option(help="A file of accepted findings, which do not fail.")
    ] = None,
    accept: Annotated[
        str | None, Option(metavar="REASON", help="Write what fails now to the --accepted file.")
    ] = None,
    check: Annotated[
        list[Path] | None, Option(help="A .sql check or .json suite of your own. Repeatable.")
    ] = None,
    junit: Annotated[Path | None, Option(help="Also write JUnit XML.")] = None,
    export_suites: Annotated[
        Path | None,
        Option(metavar="DIR", help="Also write suites and results as Great Expectations JSON."),
    ] = None,
    output: Output = Format.table,
) -> None:
    """Run the suites. Exits with 1 on an error, and with 2 if a check could not run.

    Example: labelaudit validate --accepted accepted.toml --fail-on warning
    """
    from .checks import gate, runner
    from .reports import verdict
    from .reports.junit import junit_xml
    from .warehouse.opening import find, reading

    if accept is not None and not accepted:
        raise InputError("--accept needs --accepted FILE to write to")
    _refuse_to_overwrite(junit)
    with reading(warehouse=find(db)) as connection, _progress() as progress:
        progress("checking")
        findings = runner.validate(connection, check or (), export_suites, _say)
    if accepted:
        if accept is not None:
            gate.write_accepted(accepted, findings, accept)
        findings = gate.apply_accepted(findings, accepted)
    if junit:
        junit.write_text(
            junit_xml(findings, lambda f: gate.is_blocking(f, fail_on)), encoding="utf-8"
        )
    _print_findings(findings, output, lambda: verdict.listing(findings))
    raise typer.Exit(gate.exit_status(findings, fail_on))


@app.command()
def diff(
    old: Annotated[Path, Argument(help="The earlier warehouse.")],
    new: Annotated[Path, Argument(help="The later one.")],
    budgets: Annotated[
        list[str] | None,
        Option("--max", metavar="BUDGET", help="Exit with 1 past this many changes. Repeatable."),
    ] = None,
    output: Output = Format.table,
) -> None:
    """Show what changed between two versions.

    Example: labelaudit diff v1.duckdb v2.duckdb --max 'labels_flipped[split=test]=0'
    """
    from .diff.budgets import parse_budget
    from .diff.compare import Change, compare
    from .diff.summary import summary
    from .reports.output import print_rows

    parsed = [parse_budget(budget) for budget in budgets or ()]
    with _progress() as progress:
        progress("comparing")
        changes = compare(old, new, parsed, 5 if output == "table" else None, _say)
    if output == "table":
        print(summary(changes))
    else:
        print_rows(Change._fields, iter(changes), output)
    raise typer.Exit(any(change.change == "exceeded" for change in changes))


@app.command()
def init(
    context: typer.Context,
    source: Annotated[str, Argument(help="A folder, a file, or a GitHub or Hugging Face address.")],
    label: Label = None,
    item: Item = None,
    annotator: Annotator = None,
    positive: Positive = None,
    files: Files = None,
    encoding: Encoding = None,
    ref: Ref = None,
) -> None:
    """Write down, as a manifest, how `audit` would read a release. It never overwrites one.

    Example: labelaudit init my_release
    """
    from .draft.opening import write_draft

    path, notes = write_draft(_request(context))
    _say_how_read(notes)
    _say(f"Wrote {path}. Next: labelaudit audit {shlex.quote(str(path.parent))}")


@app.command()
def spark_sql(source: Source, data: Data = None) -> None:
    """Print the SQL as a Spark script, to run yourself.

    Example: labelaudit spark-sql my_release > views.sql
    """
    from .engine.spark.script import script
    from .loaders.sources.release import open_release

    print(script(open_release(source, data)))


def _say(message: str) -> None:
    from .text import visible

    print(visible(message), file=sys.stderr)


def _explain(error: BaseException) -> tuple[int, str] | None:
    """The exit status and message for a failure that is not a bug of ours."""
    duckdb = sys.modules.get("duckdb")
    if isinstance(error, RuntimeError) and "interrupted" in str(error).lower():
        return 130, "Interrupted."
    if isinstance(error, InputError):
        return 2, str(error) if isinstance(error, Question) else f"Error: {error}"
    if isinstance(error, OSError):
        return (
            2,
            f"Error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}",
        )
    if duckdb and isinstance(error, duckdb.Error):
        return 2, f"Error: {str(error).splitlines()[0]}"
    return None


def _run() -> None:
    try:
        app(prog_name="labelaudit")
    except SystemExit as stop:
        # Typer turns a closed pipe into status 1, which would read as a finding.
        if isinstance(stop.__context__, BrokenPipeError):
            raise stop.__context__ from None
        sys.stdout.flush()
        raise


def main() -> None:
    # A command is short and makes little garbage. Searching the imported libraries for some,
    # during the run and again at exit, would be a seventh of a report's time.
    gc.set_threshold(200_000, 100, 100)
    atexit.register(gc.freeze)
    stop_queries_on_signal()
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # pyright: ignore
    try:
        _run()
    except BrokenPipeError:
        # Python flushes both streams as it exits, and would complain of the pipe again.
        for descriptor in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        sys.exit(CLOSED_PIPE)
    except Exception as error:
        explanation = _explain(error)
        if explanation is None:
            # A bug of ours. Python's own status, 1, would read as a finding.
            sys.excepthook(type(error), error, error.__traceback__)
            sys.exit(2)
        with suppress(BrokenPipeError):
            _say(explanation[1])
        sys.exit(explanation[0])
