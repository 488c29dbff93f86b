"""Commands that list, build and boot kernels."""

import json
import shlex
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

from iskios import progress, variants
from iskios.bare_metal import packages
from iskios.cli.options import Accel, Backend, Config, NoAudit, Overlay, Tarball
from iskios.errors import UsageError
from iskios.guest import accelerator
from iskios.guest.job import Job, copies_of
from iskios.guest.machine import GDB_SOCKET, MAX_CPUS, Machine
from iskios.guest.qemu import Guest, log_folder
from iskios.kernel import build as kernel_build

app = typer.Typer()

_RECOMMENDED = "iskios"
VariantName = Annotated[str, typer.Argument(metavar="VARIANT")]
Cpus = Annotated[int, typer.Option(min=1, max=MAX_CPUS)]
Copies = Annotated[list[Path] | None, typer.Option(help="A file or folder to copy; repeatable.")]
Append = Annotated[str, typer.Option(help="More kernel parameters.")]


@app.command("variants")
def list_variants(
    as_json: Annotated[bool, typer.Option("--json")] = False, overlay: Overlay = None
) -> None:
    """List the kernel variants."""
    known = variants.load().values()
    if as_json:
        print(json.dumps([{"name": v.name, **v.model_dump(mode="json")} for v in known], indent=2))
        return
    table = Table("variant", "description", box=None, pad_edge=False)
    table.columns[0].no_wrap = True
    for variant in known:
        table.add_row(variant.name, variant.description)
    Console(markup=False, highlight=False).print(table)


@app.command()
def build(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="VARIANT...", help="With --config or --deb, iskios unless given."),
    ] = None,
    deb: Annotated[bool, typer.Option("--deb", help="Make Debian packages.")] = False,
    timed: Annotated[
        bool, typer.Option("--timed", help="Compile without ccache, unless its time is on record.")
    ] = False,
    overlay: Overlay = None,
    tarball: Tarball = None,
    config: Config = None,
    no_audit: NoAudit = False,
) -> None:
    """Build kernels, and print the folder of each."""
    if not (names or deb or config):
        raise UsageError("no VARIANT is named", remedy="`iskios variants` lists them")
    for variant in variants.find_all(names or [_RECOMMENDED]):
        if timed:
            seconds = kernel_build.ensure_timed(variant)
            progress.say(f"Building {variant.name} takes {seconds:,.0f} s of CPU time")
        if deb:
            variant.require_amd64("a Debian package")
        folder = packages.ensure(variant) if deb else kernel_build.ensure(variant).folder
        print(*sorted(folder.glob("*.deb")), folder, sep="\n", flush=True)


@app.command()
def run(
    name: VariantName,
    command: Annotated[list[str], typer.Argument(metavar="-- COMMAND...")],
    cpus: Cpus = 1,
    copy: Copies = None,
    append: Append = "",
    timeout: Annotated[float, typer.Option(help="Seconds that the guest may take.")] = 600,
    accel: Accel = "auto",
    backend: Backend = None,
    overlay: Overlay = None,
    tarball: Tarball = None,
    config: Config = None,
    no_audit: NoAudit = False,
) -> None:
    """Run a command as root in a fresh guest. Output and exit status are the command's."""
    if not timeout > 0:
        raise UsageError(f"--timeout must be above zero, not {timeout:g}")
    variant, job = variants.find(name), Job(command, copies_of(copy or ()))
    machine = Machine(accelerator.choose(accel, variant), cpus, append)
    guest = Guest(variant, kernel_build.ensure(variant), machine, job)
    with log_folder() as folder:
        result = guest.run(folder, timeout, watch=_echo_from(folder))
    raise typer.Exit(result.status or 0)


def _echo_from(folder: Path) -> Callable[[], None]:
    sent = {"stdout": 0, "stderr": 0}

    def echo() -> None:
        for name, ours in (("stdout", sys.stdout), ("stderr", sys.stderr)):
            if (folder / name).exists():
                with (folder / name).open("rb") as theirs:
                    theirs.seek(sent[name])
                    sent[name] += ours.buffer.write(theirs.read())
                ours.flush()

    return echo


@app.command()
def shell(
    name: VariantName,
    gdb: Annotated[bool, typer.Option("--gdb", help="Wait for gdb before booting.")] = False,
    cpus: Cpus = 1,
    copy: Copies = None,
    append: Append = "",
    accel: Accel = "auto",
    overlay: Overlay = None,
    tarball: Tarball = None,
    config: Config = None,
    no_audit: NoAudit = False,
) -> None:
    """Open a root shell in a fresh guest."""
    variant = variants.find(name)
    job = Job(["bash"], copies_of(copy or ()), interactive=True)
    if not sys.stdin.isatty():
        raise UsageError("`iskios shell` needs a terminal", remedy="use `iskios run` in scripts")
    machine = Machine(accelerator.choose(accel, variant), cpus, append, gdb=gdb)
    guest = Guest(variant, kernel_build.ensure(variant), machine, job)
    # Not in the cache, whose path may pass a socket's limit of 107 bytes.
    with log_folder() as folder, tempfile.TemporaryDirectory(dir="/tmp") as sockets:
        progress.say("Leave with `exit`, or with Ctrl-A X.")
        if gdb:
            target = f"target remote {sockets}/{Path(GDB_SOCKET).name}"
            attach = shlex.join(["gdb", str(guest.kernel.vmlinux), "-ex", target])
            progress.say(f"The guest waits. In another terminal, run:\n  {attach}")
        guest.run(folder, None, gdb_folder=Path(sockets) if gdb else None)
