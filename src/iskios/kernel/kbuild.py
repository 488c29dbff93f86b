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


def _named_by_content(path: Path) -> str:
    """Kbuild and ccache notice only a change of name."""
    return f"/plugin/{path.stem}-{file_digest(path)[:KEY_LENGTH]}{path.suffix}"


def plugin_arguments(
    plugin: Path | None, *, always_loaded: bool = False, hot_calls: Path | None = None
) -> tuple[list[str], dict[str, Path]]:
    """Make's arguments and the mounts for a plugin."""
    if plugin is None:
        return [], {}
    inside = _named_by_content(plugin)
    mounts = {inside: plugin}
    # Kbuild itself loads it only for the options that need our own passes.
    flags = [f"-fplugin={inside}"] if always_loaded or hot_calls else []
    if hot_calls:
        calls = _named_by_content(hot_calls)
        mounts[calls] = hot_calls
        flags += [f"-fpass-plugin={inside}", f"-mllvm=-iskios-hot-calls={calls}"]
    return [f"PKK_PLUGIN={inside}", *([f"KCFLAGS={' '.join(flags)}"] if flags else [])], mounts
