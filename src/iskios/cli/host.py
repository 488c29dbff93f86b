"""Commands that examine and prepare this host."""

from typing import Annotated

import typer

from iskios import doctor as diagnosis
from iskios import host_setup
from iskios.errors import HostError

app = typer.Typer()


@app.command()
def doctor() -> None:
    """Say what this host can measure, and how to mend what is missing."""
    findings = diagnosis.examine()
    for finding in findings:
        print(finding)
    if any(finding.level == "problem" for finding in findings):
        raise typer.Exit(HostError.exit_status)


@app.command()
def setup(
    yes: Annotated[bool, typer.Option("--yes", help="Allow namespaces without asking.")] = False,
) -> None:
    """Install the host's packages, and offer to allow user namespaces where they are denied."""
    host_setup.prepare(agreed=yes)
    print("This host is ready.")
