"""`iskios check`."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from iskios import cache, progress, variants
from iskios.checks import matrix, runner, table
from iskios.checks.table import Check
from iskios.checks.verdict import Verdict
from iskios.cli.options import Accel, Backend, Config, NoAudit, Overlay, Tarball
from iskios.datafiles import look_up
from iskios.errors import IskiosError, UsageError
from iskios.measure.plan import make_plan

app = typer.Typer()


def _select(only: str | None) -> list[Check]:
    known = {check.name: check for check in table.load()}
    names = list(known) if only is None else only.replace(",", " ").split()
    if not names:
        raise UsageError("--only names nothing", remedy="give names with commas between them")
    return [look_up("check", name, known) for name in dict.fromkeys(names)]


def _explain(failures: Sequence[Verdict]) -> None:
    folder = Path(tempfile.mkdtemp(dir=cache.folder("guests")))
    for failure in failures:
        log = folder / f"{failure.variant.name}.{failure.check.name}.log"
        matrix.write_log(failure, log)
        progress.say(f"{matrix.describe_failure(failure)}\n  log: {log}")


@app.command()
def check(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[VARIANT]...", help="The quick profile's, unless given."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json")] = False,
    only: Annotated[str | None, typer.Option(help="A,B,... instead of every check.")] = None,
    accel: Accel = "auto",
    backend: Backend = None,
    overlay: Overlay = None,
    tarball: Tarball = None,
    config: Config = None,
    no_audit: NoAudit = False,
) -> None:
    """Run the protection checks in guests, and print a matrix of check by variant."""
    chosen = variants.find_all(names) if names else make_plan("quick").variants
    checks = _select(only)
    verdicts = [verdict for variant in chosen for verdict in runner.run(variant, checks, accel)]
    print(matrix.as_json(verdicts) if as_json else matrix.as_text(verdicts), flush=True)
    if failures := [verdict for verdict in verdicts if verdict.problems]:
        _explain(failures)
        raise typer.Exit(IskiosError.exit_status)
