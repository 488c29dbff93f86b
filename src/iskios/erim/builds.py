"""Builds ERIM, its probes and its applications into the cache."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from iskios import build_root, cache, progress, tools
from iskios.build_root import COMPILER, BuildRoot
from iskios.datafiles import read_lines
from iskios.digest import tree_digests
from iskios.erim.suite import Build
from iskios.paths import data_root

Package = Literal["erim", "erim-iskios"]

TOP = "/opt/erim"
SECONDS = 600
"""For all of it, with the tree."""
_KIND = "erim"


def library() -> Path:
    return data_root() / "erim"


def experiments() -> Path:
    return data_root() / "experiments/erim"


def _lists() -> tuple[list[str], list[str]]:
    folder = data_root() / "images/erim"
    return read_lines(folder / "packages.txt"), read_lines(folder / "sources.txt")


def tree_entry() -> cache.Entry:
    return build_root.tree_entry(_KIND, *_lists())


def tree() -> BuildRoot:
    return build_root.ensure_tree(_KIND, *_lists())


def versions() -> dict[str, str]:
    return tree().versions_of(*sorted(_lists()[0])) | tree().source_versions


def _digests(folder: Path, *parts: str) -> dict[str, str]:
    return {name: value for name, value in tree_digests(folder).items() if name.startswith(parts)}


def _made(
    what: str,
    root: BuildRoot,
    script: str,
    inputs: Mapping[str, object],
    read: Mapping[str, Path] | None = None,
) -> Path:
    """The folder that a shell script has filled as /opt/erim."""

    def make(work: cache.Workspace) -> None:
        command = root.command(
            ["sh", "-ec", script],
            read={"/erim": library(), "/experiments": experiments(), **(read or {})},
            write={TOP: work.out / "files"},
            env={"MAKEFLAGS": f"-j{tools.cores()}"},
            cwd="/tmp",
        )
        (work.out / "files").mkdir(exist_ok=True)
        with progress.step(f"Building {what}", 20):
            tools.run_logged(command, what=f"building {what}", log=work.log)

    return cache.Entry("erim-build", {"script": script, **inputs}).ensure(make) / "files"


def installed() -> Path:
    """The libraries, the tools and the provider."""
    parts = ("Makefile", "erim.pc", "include", "src", "tools", "supervisor", "provider", "compiler")
    sources = {n: d for n, d in _digests(library(), *parts).items() if "/passes/" not in n}
    script = f"make -C /erim O=/tmp PREFIX={TOP} install install-provider /tmp/erim-scan-speed"
    script += f"; cp erim-scan-speed {TOP}/bin"
    return _made("ERIM", tree(), script, {"sources": sources, "packages": tree().versions})


def programs(package: Package) -> Path:
    """What `installed` has, with the probes and benchmarks for one kernel."""
    base = installed()
    sources = _digests(experiments(), "Makefile", "timing.h", "programs", "probes", "node")
    return _made(
        f"the probes and benchmarks of {package}",
        tree(),
        f"cp -a /base/. {TOP}; make -C /experiments PACKAGE={package}",
        {"sources": sources, "base": base.parent.name},
        {"/base": base},
    )


def passes() -> Path:
    """The compiler passes and what their programs link against, with and without gates."""
    root, make = build_root.ensure(), f"make -C /erim CC={COMPILER}"
    script = (
        f"{make} O=/tmp PREFIX={TOP} install-passes install-libraries; "
        f"{make} O={TOP}/unguarded 'CFLAGS=-O2 -DERIM_POINTERS_UNGUARDED' "
        f"{TOP}/unguarded/liberim-pointers.a"
    )
    sources = _digests(library(), "Makefile", "include", "src", "pointers", "compiler/passes")
    inputs = {"sources": sources, **root.versions_of(COMPILER, "llvm-22-dev", "libc6-dev")}
    return _made("ERIM's compiler passes", root, script, inputs)


def _source(package: str) -> Path:
    script = (
        f"tar -xf /usr/src/{package}_*.orig.tar.* -C {TOP} --strip-components=1 --no-same-owner"
    )
    version = tree().source_versions[f"src:{package}"]
    return _made(f"the source of {package}", tree(), script, {"version": version})


def _compiled(name: str, source: Path, build: Build, package: Package, setup: str) -> Path:
    # Only gates depend on the kernel.
    package = package if setup.startswith("erim") else "erim"
    headers = shlex.join(f"/tmp/{header}" for header in build.empty_headers)
    script = (
        f"touch /tmp/empty {headers}; cd /source; sh /experiments/with-safe-pointers.sh "
        f"{package} {setup} -I. -I/tmp {build.arguments} -o {TOP}/program"
    )
    tools_used = passes()
    inputs = {
        "source": tree_digests(source)
        if source.is_relative_to(data_root())
        else source.parent.name,
        "compiler": _digests(experiments(), "with-safe-pointers.sh"),
        "passes": tools_used.parent.name,
    }
    read = {"/source": source, "/passes": tools_used}
    return _made(f"{name} as {setup}", build_root.ensure(), script, inputs, read) / "program"


def with_safe_pointers(build: Build, package: Package, setups: Sequence[str]) -> dict[str, Path]:
    source = _source(build.package)
    return {each: _compiled(build.package, source, build, package, each) for each in setups}


def pointer_probes(package: Package) -> dict[str, Path]:
    build, source = Build(package="", arguments="pointer_probes.c"), experiments() / "probes"
    setups = ("native", "cps", "cpi", "erim-cps", "erim-cpi")
    return {each: _compiled("a probe", source, build, package, each) for each in setups}
