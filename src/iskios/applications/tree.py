"""The Debian tree that holds the applications. Only the runs that need it make it."""

from iskios import build_root, cache
from iskios.arches import Arch
from iskios.build_root import BuildRoot
from iskios.datafiles import read_lines
from iskios.paths import data_root

SECONDS = 240
_KIND = "applications"


def _lists(arch: Arch) -> tuple[list[str], list[str]]:
    folder = data_root() / "images/applications"
    if arch == "i386":
        return read_lines(folder / "packages-i386.txt"), []
    return read_lines(folder / "packages.txt"), read_lines(folder / "sources.txt")


def entry(arch: Arch = "amd64") -> cache.Entry:
    return build_root.tree_entry(_KIND, *_lists(arch), arch)


def ensure(arch: Arch = "amd64") -> BuildRoot:
    return build_root.ensure_tree(_KIND, *_lists(arch), arch=arch)


def versions(arch: Arch = "amd64") -> dict[str, str]:
    """Of the packages that the lists name."""
    root = ensure(arch)
    return root.versions_of(*sorted(_lists(arch)[0])) | root.source_versions
