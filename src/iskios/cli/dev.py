"""Commands behind the Makefile's targets for developers."""

import subprocess
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from iskios import build_root, linters, version_lock
from iskios.kernel import development_tree, plugin, source
from iskios.profiling import training
from iskios.variants import SeriesName

app = typer.Typer(help="Work on the project itself.")


@app.command()
def kernel_edit(
    tree: Path, series: Annotated[SeriesName, typer.Option(help="Ours, kR^X's or ERIM's.")] = "pkk"
) -> None:
    """Make a git tree of Linux with one commit for each of the project's patches."""
    development_tree.create(source.ensure(build_root.ensure()), tree, series)
    print(f"Commit your changes in {tree}, then run `make kernel-export`.")


@app.command()
def kernel_export(
    tree: Path,
    force: Annotated[bool, typer.Option("--force", help="Overwrite newer kernel-src/.")] = False,
) -> None:
    """Write a development tree's commits back to kernel-src/."""
    files, patches = development_tree.export(tree, force=force)
    print(f"Wrote {files} files and {patches} patches to kernel-src/.")


@app.command()
def lock() -> None:
    """Record the build root's package versions."""
    version_lock.write(build_root.ensure().versions)


@app.command()
def train() -> None:
    """Learn anew which of the kernel's calls to inline."""
    plugin.hot_calls().write_text(training.hot_calls(), encoding="utf-8")


@app.command()
def lit() -> None:
    """Run the compiler plugin's tests."""
    with tempfile.TemporaryDirectory() as scratch:
        command = plugin.check_command(build_root.ensure(), Path(scratch))
        raise typer.Exit(1 if subprocess.run(command, check=False).returncode else 0)


@app.command()
def lint() -> None:
    """Run the linters that live in the build root."""
    raise typer.Exit(0 if linters.all_pass(build_root.ensure()) else 1)
