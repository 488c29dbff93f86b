"""A variant's options for the shadow stack, as the kernel's own Makefile derives them."""

from collections.abc import Mapping
from pathlib import Path

from iskios import tools, variants
from iskios.build_root import BuildRoot
from iskios.kernel import config
from iskios.paths import data_root

_GUARD_BYTES = 4096
# Its checks trap on every address of a process.
_SMEP = "CONFIG_PKK_SMEP"


def kernel_files() -> Path:
    return data_root() / "kernel-src/files/arch/x86"


def config_of(variant: str, stack_bytes: int) -> dict[str, str]:
    """Its own PKK settings, over those of Kconfig's defaults that the sequences need."""
    defaults = {
        "CONFIG_PKK_SHADOW_OFFSET": str(stack_bytes + _GUARD_BYTES),
        "CONFIG_PKK_SHADOW_PLANES": "1",
    }
    return defaults | {
        name: value
        for name, value in config.of(variants.find(variant)).items()
        if name.startswith("CONFIG_PKK") and name != _SMEP and value != "n"
    }


def for_preprocessor(settings: Mapping[str, str]) -> list[str]:
    return [f"-D{name}={1 if value == 'y' else value}" for name, value in settings.items()]


def for_plugin(root: BuildRoot, settings: Mapping[str, str]) -> list[str]:
    make = ["make", "-s", "-f", "/kernel/Makefile.plugin", "--eval=show:; @echo $(pkk-options-y)"]
    variables = [f"{name}={value}" for name, value in settings.items()]
    command = root.command([*make, *variables, "show"], read={"/kernel": kernel_files()})
    return tools.output_of(command, what="reading the plugin's options").split()
