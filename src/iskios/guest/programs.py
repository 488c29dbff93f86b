"""Compiles C with the build root's compiler, against the guest's own C library."""

from collections.abc import Sequence
from pathlib import Path

from iskios import build_root, cache, tools
from iskios.arches import Arch
from iskios.build_root import COMPILER
from iskios.digest import file_digest
from iskios.errors import UsageError
from iskios.paths import data_root

_FLAGS = ("-O2", "-Wall", "-Wextra", "-Werror")
_FOR_I386 = ("--target=i686-linux-gnu", "--sysroot=/i386", "-fuse-ld=lld")


def compile_program(source: Path, flags: Sequence[str] = (), arch: Arch = "amd64") -> Path:
    """A program named after `source`. Its headers, and C files in `flags`, are beside it."""
    if not source.is_file():
        raise UsageError(f"the C source {source} does not exist")
    root, own = build_root.ensure(), build_root.ensure_for_guests(arch)
    target, sysroot = (_FOR_I386, {"/i386": own.tree}) if arch == "i386" else ((), {})
    arguments = [*_FLAGS, *target, f"./{source.name}", *flags, "-o", f"/out/{source.stem}"]

    def build(work: cache.Workspace) -> None:
        command = root.command(
            [COMPILER, *arguments],
            read={"/src": source.parent, **sysroot},
            write={"/out": work.out},
            cwd="/src",
        )
        tools.run_logged(command, what=f"compiling {source.name}", log=work.log)

    sources = [source, *source.parent.glob("*.h")]
    sources += [path for path in source.parent.glob("*.c") if path.name in flags]
    inputs = {
        "sources": {path.name: file_digest(path) for path in sources},
        "arguments": arguments,
        **root.versions_of(COMPILER, "binutils"),
        **own.versions_of("libc6-dev"),
    }
    return cache.Entry("program", inputs).ensure(build) / source.stem


def counter_plugin() -> Path:
    flags = ["stacks.c", "-shared", "-fPIC"]
    return compile_program(data_root() / "toolchain/counter/counter.c", flags)
