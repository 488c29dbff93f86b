"""`iskios calibrate`."""

from typing import Annotated

import typer

from iskios.calibration import measuring, text

app = typer.Typer()


@app.command()
def calibrate(
    as_json: Annotated[bool, typer.Option("--json")] = False,
    rounds: Annotated[
        int, typer.Option(min=1, max=1000, help="Samples of each figure in each layout.")
    ] = measuring.ROUNDS,
) -> None:
    """Time our calls and returns, the paper's and wrpkru on this host's CPU."""
    results = measuring.measure(rounds)
    print(results.model_dump_json(indent=2) if as_json else text.render(results))
