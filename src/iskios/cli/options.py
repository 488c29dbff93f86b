"""Options that several commands share."""

import os
from pathlib import Path
from typing import Annotated

import typer

from iskios import overlay
from iskios.guest import qemu
from iskios.guest.accelerator import Choice
from iskios.kernel import source, user_config, verdict


def _use_tarball(path: Path | None) -> None:
    if path:
        os.environ[source.TARBALL_VARIABLE] = str(path)


def _skip_audit(skip: bool) -> None:
    if skip:
        os.environ[verdict.SKIP_VARIABLE] = "1"


def _use_backend(name: str | None) -> None:
    if name:
        os.environ[qemu.BACKEND_VARIABLE] = name


def _use_overlay(path: Path | None) -> None:
    if path:
        os.environ[overlay.VARIABLE] = str(path)


def _use_config(name: str | None) -> str | None:
    if name is not None:
        os.environ[user_config.VARIABLE] = name
        os.environ[user_config.VARIABLE] = user_config.setting()
    return name


Config = Annotated[
    str | None,
    typer.Option(
        callback=_use_config,
        metavar="FILE",
        help="A kernel configuration, whole or a fragment, or x86_64_defconfig.",
    ),
]
Overlay = Annotated[
    Path | None,
    typer.Option(callback=_use_overlay, help="A folder of more variants, suites and checks."),
]
Backend = Annotated[
    qemu.Backend | None, typer.Option(callback=_use_backend, help="What starts the guests.")
]
NoAudit = Annotated[
    bool,
    typer.Option("--no-audit", callback=_skip_audit, help="Use kernels that may fail their audit."),
]
Tarball = Annotated[
    Path | None,
    typer.Option(
        "--kernel-tarball", callback=_use_tarball, help="Linux 6.12 source instead of Debian's."
    ),
]
Accel = Annotated[Choice, typer.Option(help="auto takes KVM where keys work under it.")]
Profile = Annotated[str, typer.Option(help="An entry of experiments/profiles.yml.")]
Variants = Annotated[str | None, typer.Option(help="A,B,... instead of the profile's variants.")]
Suites = Annotated[str | None, typer.Option(help="A,B,... instead of the profile's suites.")]
