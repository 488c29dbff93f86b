"""The project's changes to Linux: new files, and patches to existing ones."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from iskios import tools
from iskios.build_root import BuildRoot
from iskios.datafiles import read_lines
from iskios.digest import file_digest, files_below, tree_digests
from iskios.errors import UsageError
from iskios.paths import data_root
from iskios.variants import SeriesName, Variant

_FOLDERS = {"pkk": "kernel-src", "krx": "kernel-src/krx", "erim": "kernel-src/erim"}


def files_folder(which: SeriesName = "pkk") -> Path:
    return data_root() / _FOLDERS[which] / "files"


def patches_folder(which: SeriesName = "pkk") -> Path:
    return data_root() / _FOLDERS[which] / "patches"


def patches(which: SeriesName = "pkk") -> list[Path]:
    series = patches_folder(which) / "series"
    listed = [series.parent / name for name in read_lines(series)]
    for patch in listed:
        if not patch.is_file():
            raise UsageError(f"{series} lists {patch.name}, which does not exist")
    return listed


def digests(which: SeriesName = "pkk") -> dict[str, object]:
    files = tree_digests(files_folder(which))
    return {"files": files, "patches": list(map(file_digest, patches(which)))}


def digests_of(variant: Variant) -> dict[str, object]:
    """Empty for a variant that builds Linux as it comes."""
    own = [*map(tree_digests, variant.own.files), *map(file_digest, variant.own.patches)]
    ours = digests(variant.series) if variant.patched else {}
    if "erim" in variant.all_series:
        ours["erim"] = digests("erim")
    return ours | ({"own_changes": own} if own else {})


def copy_files(tree: Path, folder: Path | None = None) -> None:
    folder = folder or files_folder()
    for file in files_below(folder):
        target = tree / file.relative_to(folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        # The old file may be a hard link into the pristine source.
        target.unlink(missing_ok=True)
        shutil.copy(file, target)


def make_patched_tree(
    root: BuildRoot, pristine: Path, tree: Path, log: Path, variant: Variant | None = None
) -> None:
    """Hard links spare a copy of 1.5 GB; patch replaces a file rather than writing into it."""
    partial = tree.with_suffix(".partial")
    if partial.exists():
        shutil.rmtree(partial)
    tools.run_logged(["cp", "-al", pristine, partial], what="linking Linux's source", log=log)
    only_ours: list[SeriesName] = ["pkk"]
    for which in variant.all_series if variant else only_ours:
        copy_files(partial, files_folder(which))
        remedy = "use a Linux 6.12 source, or refresh the series with `make kernel-edit`"
        _apply(root, patches(which), partial, log, remedy)
    if variant:
        for folder in variant.own.files:
            copy_files(partial, folder)
        remedy = f"make it against the tree of {variant.parent}, with one folder before each path"
        _apply(root, variant.own.patches, partial, log, remedy)
    partial.rename(tree)


def _apply(root: BuildRoot, series: Sequence[Path], tree: Path, log: Path, remedy: str) -> None:
    for patch in series:
        tools.run_logged(
            root.command(
                ["patch", "-p1", "--force", "--no-backup-if-mismatch", "--input=/patch"],
                read={"/patch": patch},
                write={"/src": tree},
                cwd="/src",
            ),
            what=f"applying {patch.name}",
            log=log,
            remedy=remedy,
        )
