"""Builds the LLVM plugin and runs its lit tests."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from iskios import cache, progress, tools
from iskios.build_root import COMPILER, BuildRoot
from iskios.digest import file_digest, tree_digests
from iskios.errors import UsageError
from iskios.paths import data_root
from iskios.variants import Variant

SECONDS = 60
FILE_NAME = "iskios.so"
_PASS_NAME = re.compile(r"[A-Za-z0-9_-]+\.(cpp|h)")


def _sources() -> Path:
    return data_root() / "toolchain/plugin"


def _krx_sources() -> Path:
    return data_root() / "toolchain/krx"


def entry(root: BuildRoot, passes: Sequence[Path] = ()) -> cache.Entry:
    """`passes` are a user's C++ sources and headers, which join the plugin's own."""
    sources = tree_digests(_sources(), skip=("test", "tests"))
    for path in passes:
        if path.name in sources or not _PASS_NAME.fullmatch(path.name):
            raise UsageError(
                f"the plugin cannot take {path}",
                remedy="give it a name of its own, without spaces, that ends in .cpp or .h",
            )
        sources[path.name] = file_digest(path)
    return cache.Entry("plugin", {"sources": sources, **root.versions_of(COMPILER, "llvm-22-dev")})


def _make(root: BuildRoot, sources: Path, objects: Path, *targets: str) -> list[str]:
    return root.command(
        ["make", f"-j{tools.cores()}", "-C", "/plugin", "O=/build", *targets],
        read={"/plugin": sources},
        write={"/build": objects},
    )


def ensure(root: BuildRoot, passes: Sequence[Path] = ()) -> Path:
    def build(work: cache.Workspace) -> None:
        sources = shutil.copytree(_sources(), work.scratch / "sources", dirs_exist_ok=True)
        for path in passes:
            shutil.copyfile(path, sources / path.name)
        with progress.step("Building the compiler plugin", SECONDS):
            command = _make(root, sources, work.out)
            tools.run_logged(command, what="building the plugin", log=work.log)

    return entry(root, passes).ensure(build) / FILE_NAME


def hot_calls() -> Path:
    return data_root() / "kernel-src/hot-calls.txt"


def krx_passes() -> list[Path]:
    """They join the plugin only where needed, so that a change to them rebuilds no other kernel."""
    return sorted(path for path in _krx_sources().iterdir() if _PASS_NAME.fullmatch(path.name))


def _passes_of(variant: Variant) -> list[Path]:
    return [*(krx_passes() if variant.series == "krx" else ()), *variant.own.passes]


def is_needed(variant: Variant) -> bool:
    return variant.patched or variant.hot_inline or bool(variant.own.passes)


def is_missing(root: BuildRoot, variant: Variant) -> bool:
    return is_needed(variant) and not entry(root, _passes_of(variant)).path.is_dir()


def of(root: BuildRoot, variant: Variant) -> Path | None:
    return ensure(root, _passes_of(variant)) if is_needed(variant) else None


def check_command(root: BuildRoot, scratch: Path) -> list[str]:
    """The command that runs the lit tests, on a copy of the cached build."""
    objects = scratch / "plugin"
    shutil.copytree(ensure(root, krx_passes()).parent, objects)
    sources = shutil.copytree(_sources(), scratch / "sources")
    shutil.copytree(_krx_sources(), sources, dirs_exist_ok=True)
    return _make(root, sources, objects, "check")
