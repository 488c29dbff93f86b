"""The `iskios` command."""

import errno
import sys

import typer

from iskios import locales
from iskios.cli import (
    audit,
    box,
    bundle,
    cache,
    calibrate,
    checks,
    dev,
    host,
    importing,
    kernels,
    nightly,
    profile,
    runs,
    stages,
)
from iskios.errors import HostError, IskiosError

app = typer.Typer(
    help="Build, boot and measure Linux kernels hardened with x86 protection keys.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(host.app)
app.add_typer(kernels.app)
app.add_typer(checks.app)
app.add_typer(audit.app)
app.add_typer(runs.app)
app.add_typer(profile.app)
app.add_typer(calibrate.app)
app.add_typer(importing.app)
app.add_typer(nightly.app)
app.add_typer(bundle.app)
app.add_typer(box.app)
app.add_typer(cache.app, name="cache")
app.add_typer(stages.app, name="stage", hidden=True)
app.add_typer(dev.app, name="dev", hidden=True)


def _as_ours(error: OSError) -> HostError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return HostError(str(error), remedy="make room, and run the same command to go on")
    return HostError(str(error))


def main() -> None:
    locales.restart_in_utf8()
    try:
        app(prog_name="iskios")
    except (IskiosError, OSError) as error:
        failure = error if isinstance(error, IskiosError) else _as_ours(error)
        print(failure.describe(), file=sys.stderr)
        sys.exit(failure.exit_status)
