"""`iskios bundle`."""

from pathlib import Path
from typing import Annotated

import typer

from iskios.bundle import packing
from iskios.cli.options import Overlay, Profile, Suites, Tarball, Variants
from iskios.measure.plan import make_plan

app = typer.Typer()


@app.command()
def bundle(
    out: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("iskios-bundle"),
    profile: Profile = "quick",
    variants: Variants = None,
    suites: Suites = None,
    run: Annotated[list[Path] | None, typer.Option(help="A run to include; repeatable.")] = None,
    overlay: Overlay = None,
    tarball: Tarball = None,
) -> None:
    """Pack all that a machine without a network needs to rerun the experiments."""
    packing.pack(make_plan(profile, variants, suites), run or [], out.absolute())
    print(out.absolute())
