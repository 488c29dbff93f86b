"""`iskios profile`."""

from pathlib import Path
from typing import Annotated

import typer

from iskios import progress, variants
from iskios.cli.options import Config, NoAudit, Overlay, Tarball
from iskios.errors import UsageError
from iskios.profiling import recording, table

app = typer.Typer()


@app.command()
def profile(
    variant: Annotated[str, typer.Argument(metavar="VARIANT")],
    benchmark: Annotated[str, typer.Argument(metavar="[SUITE.]BENCHMARK")],
    against: Annotated[
        str | None, typer.Option(help="A variant to show the difference from.")
    ] = None,
    top: Annotated[int, typer.Option(min=0, help="How many functions to print.")] = 25,
    out: Annotated[
        Path | None, typer.Option(help="A new folder for the flame graph, the stacks and a CSV.")
    ] = None,
    overlay: Overlay = None,
    tarball: Tarball = None,
    config: Config = None,
    no_audit: NoAudit = False,
) -> None:
    """Count a benchmark's instructions and wrpkru by kernel function, under emulation."""
    # Imported here, so that other commands do not wait for Matplotlib.
    from iskios.profiling import flame_graph

    chosen = [variants.find(name) for name in (variant, against) if name is not None]
    name, workload = recording.find(benchmark)
    if out:
        if out.exists() and (not out.is_dir() or any(out.iterdir())):
            raise UsageError(f"{out} exists already", remedy="give --out a new or empty folder")
        out.mkdir(parents=True, exist_ok=True)
    profiles = [recording.record(each, name, workload) for each in chosen]
    own, other = profiles[0], profiles[1] if against else None
    print(table.as_text(own, other, top), flush=True)
    if out:
        table.write_csv(out / "functions.csv", profiles)
        for each in profiles:
            (out / f"{each.variant}.folded").write_text(flame_graph.folded(each), encoding="utf-8")
        flame_graph.draw(out / "flame-graph.svg", own, other)
        progress.say(f"The flame graph is {out / 'flame-graph.svg'}")
