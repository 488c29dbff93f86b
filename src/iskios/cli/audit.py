"""The command that verifies a kernel binary."""

import json
import os
from pathlib import Path
from typing import Annotated

import typer

from iskios import variants
from iskios.cli.options import Config, Overlay, Tarball
from iskios.errors import IskiosError
from iskios.kernel import build

app = typer.Typer()


@app.command()
def audit(
    target: Annotated[str, typer.Argument(metavar="VARIANT|ELF")],
    rules: Annotated[
        str | None, typer.Option(help="A,B,... instead of the variant's rules, or a file's: all.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json")] = False,
    overlay: Overlay = None,
    tarball: Tarball = None,
    config: Config = None,
) -> None:
    """Verify a kernel's or a module's protections from its bytes."""
    # Imported here, so that other commands do not wait for NumPy.
    from iskios.audit import audit_file, audit_kernel, policy

    chosen = None if rules is None else policy.known_rules(rules.replace(",", " ").split())
    if _names_a_file(target):
        report = audit_file(Path(target), chosen)
    else:
        variant = variants.find(target)
        kernel = build.ensure_unaudited(variant)
        report = audit_kernel(variant, kernel.vmlinux, kernel.modules, chosen)
    print(json.dumps(report.as_json(), indent=2) if as_json else report)
    if not report.passed:
        raise typer.Exit(IskiosError.exit_status)


def _names_a_file(target: str) -> bool:
    looks_like_path = "/" in target or "." in target or target.startswith("vmlinu")
    return target not in variants.load() and (looks_like_path or os.path.lexists(target))
