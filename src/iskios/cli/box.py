"""`iskios box`, which the Vagrantfile calls."""

import json

import typer

from iskios import variants
from iskios.cli.kernels import VariantName
from iskios.cli.options import Accel, Config, NoAudit, Overlay, Tarball
from iskios.guest import accelerator
from iskios.guest import box as debian_box
from iskios.guest.machine import Machine
from iskios.kernel import build

app = typer.Typer()


@app.command()
def box(
    name: VariantName,
    accel: Accel = "auto",
    overlay: Overlay = None,
    tarball: Tarball = None,
    config: Config = None,
    no_audit: NoAudit = False,
) -> None:
    """Build the Vagrant box and a variant's kernel for it, and print how to boot them as JSON."""
    variant = debian_box.with_devices(variants.find(name))
    kernel, made = build.ensure(variant), debian_box.ensure()
    machine = Machine(accelerator.choose(accel, variant), append=f"root={debian_box.ROOT_DEVICE}")
    facts = {
        "box_name": made.name,
        "box": str(made.archive),
        "private_key": str(made.private_key),
        "kernel": str(kernel.folder),
        "release": kernel.release,
        "boot": variant.boot,
        "command_line": machine.kernel_command_line(variant),
        "accelerator": machine.accel,
    }
    print(json.dumps(facts, indent=2))
