"""How Kbuild is called, for kernels and modules alike."""

from pathlib import Path

from iskios.digest import KEY_LENGTH, file_digest

FLAGS = ("LLVM=-22",)
TOOLCHAIN = ("clang-22", "lld-22", "llvm-22")
# Without these, two builds of one source differ.
ENVIRONMENT = {
    "KBUILD_BUILD_TIMESTAMP": "Fri Jan  1 00:00:00 UTC 2021",
    "KBUILD_BUILD_USER": "iskios",
    "KBUILD_BUILD_HOST": "localhost",
    "KBUILD_BUILD_VERSION": "1",
}


def plugin_arguments(
    plugin: Path | None, *, always_loaded: bool = False
) -> tuple[list[str], dict[str, Path]]:
    """Make's arguments and the mounts for a plugin. Kbuild notices only a change of name."""
    if plugin is None:
        return [], {}
    inside = f"/plugin/iskios-{file_digest(plugin)[:KEY_LENGTH]}.so"
    # Kbuild itself loads it only for the options that need our own passes.
    loading = [f"KCFLAGS=-fplugin={inside}"] if always_loaded else []
    return [f"PKK_PLUGIN={inside}", *loading], {inside: plugin}
