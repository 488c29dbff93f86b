"""Moves finished kernels between the caches of two hosts."""

from collections.abc import Iterable
from pathlib import Path

from iskios import build_root, cache, cache_contents, tools
from iskios.errors import HostError
from iskios.kernel import build, plugin
from iskios.variants import Variant


def _entries(variants: Iterable[Variant]) -> dict[str, cache.Entry]:
    """By name. A host with another compiler has other names, and so takes no kernel of ours."""
    root = build_root.ensure()
    found = (build.entry(root, v, plugin.of(root, v)) for v in variants)
    return {entry.name: entry for entry in found}


def missing(variants: Iterable[Variant]) -> list[str]:
    return [name for name, entry in _entries(variants).items() if not entry.path.is_dir()]


def pack(variants: Iterable[Variant], wanted: Iterable[str], folder: Path) -> list[str]:
    """Writes NAME.tar.gz for each wanted kernel of `variants`, and returns the names."""
    own = _entries(variants)
    names = [name for name in dict.fromkeys(wanted) if name in own and own[name].path.is_dir()]
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        tar = ["tar", "--format=posix", "-czf", str(folder / f"{name}.tar.gz")]
        tools.output_of([*tar, "-C", own[name].path, "."], what=f"packing {name}")
    return names


def unpack(variants: Iterable[Variant], folder: Path) -> bool:
    """Takes each kernel of `variants` that `folder` holds and the cache lacks."""
    taken = False
    for name, entry in _entries(variants).items():
        if (archive := folder / f"{name}.tar.gz").is_file() and not entry.path.is_dir():
            _take(entry, archive)
            taken = True
    return taken


def _take(entry: cache.Entry, archive: Path) -> None:
    def extract(work: cache.Workspace) -> None:
        tar = ["tar", "-xf", str(archive), "--no-same-owner", "-C", str(work.out)]
        tools.output_of(tar, what=f"unpacking {entry.name}")
        if damage := cache_contents.damage(work.out):
            raise HostError(f"{entry.name} arrived damaged: its {damage}", remedy="run again")
        (work.out / cache_contents.FILE).unlink()

    entry.ensure(extract)
