"""Copies files out of a Debian tree, with the shared libraries that they need."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path

from elftools.elf.dynamic import DynamicSegment
from elftools.elf.elffile import ELFFile

from iskios import cache, tools
from iskios.arches import name_on
from iskios.build_root import BuildRoot
from iskios.errors import HostError, UsageError
from iskios.guest import cpio

MERGED_INTO_USR = ("bin", "sbin", "lib", "lib64")
_LIBRARIES = "usr/lib/x86_64-linux-gnu"


def install(root: BuildRoot, packages: Sequence[str], excluded: Sequence[str], tree: Path) -> None:
    for package in packages:
        for name in _files_of(root, name_on(root.arch, package)):
            if not any(fnmatch(str(name), name_on(root.arch, pattern)) for pattern in excluded):
                _install(root, name, tree)


def install_files(root: BuildRoot, patterns: Sequence[str], tree: Path) -> None:
    for pattern in patterns:
        if not (found := sorted(root.tree.glob(name_on(root.arch, pattern)))):
            raise UsageError(f"no package of {root.tree} has a file like {pattern}")
        for path in found:
            _install(root, path.relative_to(root.tree), tree)


def members(
    root: BuildRoot, packages: Sequence[str], excluded: Sequence[str] = ()
) -> dict[str, cpio.Member]:
    """What `install` copies, as an overlay for a job."""
    with tempfile.TemporaryDirectory(dir=cache.folder("guests")) as scratch:
        install(root, packages, excluded, Path(scratch))
        return cpio.members_of(Path(scratch), ".")


def _files_of(root: BuildRoot, package: str) -> Iterator[Path]:
    listing = tools.output_of(root.command(["dpkg", "-L", package]), what=f"listing {package}")
    for line in listing.splitlines():
        if line.startswith("/") and line != "/.":
            name = Path(line[1:])
            yield Path("usr", name) if name.parts[0] in MERGED_INTO_USR else name


def _install(root: BuildRoot, name: Path, tree: Path) -> None:
    """Copies one file or link, and the libraries that it needs."""
    source, target = root.tree / name, tree / name
    libraries = Path(name_on(root.arch, _LIBRARIES))
    if target.is_symlink() or target.exists() or not (source.is_symlink() or source.is_file()):
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target, follow_symlinks=False)
    if source.is_symlink():
        if name.parent == libraries:
            _install(root, libraries / source.readlink().name, tree)
        return
    for library in _needed_libraries(source):
        if not (root.tree / libraries / library).exists():
            raise HostError(
                f"/{name} needs {library}, which is not in /{libraries}",
                remedy="leave the file out, as images/debian/exclude.txt does",
            )
        _install(root, libraries / library, tree)


def _needed_libraries(path: Path) -> list[str]:
    with path.open("rb") as stream:
        if stream.read(4) != b"\x7fELF":
            return []
        return [
            tag.needed  # type: ignore[attr-defined]
            for segment in ELFFile(stream).iter_segments()
            if isinstance(segment, DynamicSegment)
            for tag in segment.iter_tags("DT_NEEDED")
        ]
