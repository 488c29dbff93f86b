"""The guest's root file system: a trimmed copy of some of the build root's packages."""

import shutil
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path

from elftools.elf.dynamic import DynamicSegment
from elftools.elf.elffile import ELFFile

from iskios import build_root, cache, progress, tools
from iskios.build_root import BuildRoot
from iskios.datafiles import read_lines
from iskios.digest import tree_digests
from iskios.errors import HostError, UsageError
from iskios.guest import cpio
from iskios.guest.programs import compile_program
from iskios.paths import data_root

SECONDS = 10
_FILE_NAME = "rootfs.cpio"
_LIBRARIES = Path("usr/lib/x86_64-linux-gnu")
_MERGED_INTO_USR = ("bin", "sbin", "lib", "lib64")
_FOLDERS = ("dev", "proc", "sys", "tmp", "var/tmp", "work")
_MANUALS = ("usr/share/doc/*", "usr/share/man/*")
_LINKS = {
    "init": "usr/bin/iskios-init",
    "usr/bin/awk": "mawk",
    **{name: f"usr/{name}" for name in _MERGED_INTO_USR},
}


def _recipe() -> Path:
    return data_root() / "images/debian"


def entry(root: BuildRoot) -> cache.Entry:
    # Any package may supply a library, and an image takes only seconds.
    return cache.Entry("image", {"recipe": tree_digests(_recipe()), "packages": root.versions})


def ensure() -> Path:
    root = build_root.ensure()

    def build(work: cache.Workspace) -> None:
        with progress.step("Making the guest image", SECONDS):
            assemble(root, work)

    return entry(root).ensure(build) / _FILE_NAME


def assemble(root: BuildRoot, work: cache.Workspace) -> Path:
    tree = work.out / "tree"
    excluded = read_lines(_recipe() / "exclude.txt")
    _install_packages(root, read_lines(_recipe() / "packages.txt"), excluded, tree)
    for source in sorted((_recipe() / "programs").glob("*.c")):
        shutil.copy(compile_program(source), tree / "usr/bin")
    shutil.copytree(_recipe() / "overlay", tree, dirs_exist_ok=True)
    for folder in _FOLDERS:
        (tree / folder).mkdir(parents=True, exist_ok=True)
    for link, target in _LINKS.items():
        (tree / link).symlink_to(target)
    # Without the loader's cache, every exec would search for libraries as no Debian does.
    ldconfig = root.command(["ldconfig", "-X", "-r", "/image"], write={"/image": tree})
    tools.run_logged(ldconfig, what="indexing the guest's libraries", log=work.log)
    shutil.rmtree(tree / "var/cache", ignore_errors=True)

    image = work.out / _FILE_NAME
    image.write_bytes(cpio.archive(cpio.members_of(tree, ".")))
    shutil.rmtree(tree)
    return image


def extra_packages(packages: Sequence[str]) -> Path:
    """A folder with the files of packages that only some guests need, to lay over the image."""
    root = build_root.ensure()
    if missing := [package for package in packages if package not in root.versions]:
        raise UsageError(
            f"the build root has no package named {', '.join(missing)}",
            remedy="add it to toolchain/packages.txt",
        )

    def build(work: cache.Workspace) -> None:
        _install_packages(root, packages, _MANUALS, work.out / "packages")

    inputs = {"names": sorted(packages), "excluded": _MANUALS, "packages": root.versions}
    return cache.Entry("packages", inputs).ensure(build) / "packages"


def _install_packages(
    root: BuildRoot, packages: Sequence[str], excluded: Sequence[str], tree: Path
) -> None:
    for package in packages:
        for name in _files_of(root, package):
            if not any(fnmatch(str(name), pattern) for pattern in excluded):
                _install(root, name, tree)


def _files_of(root: BuildRoot, package: str) -> Iterator[Path]:
    listing = tools.output_of(root.command(["dpkg", "-L", package]), what=f"listing {package}")
    for line in listing.splitlines():
        if line.startswith("/") and line != "/.":
            name = Path(line[1:])
            yield Path("usr", name) if name.parts[0] in _MERGED_INTO_USR else name


def _install(root: BuildRoot, name: Path, tree: Path) -> None:
    """Copies one file or link, and the libraries that it needs."""
    source, target = root.tree / name, tree / name
    if target.is_symlink() or target.exists() or not (source.is_symlink() or source.is_file()):
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target, follow_symlinks=False)
    if source.is_symlink():
        if name.parent == _LIBRARIES:
            _install(root, _LIBRARIES / source.readlink().name, tree)
        return
    for library in _needed_libraries(source):
        if not (root.tree / _LIBRARIES / library).exists():
            raise HostError(
                f"/{name} needs {library}, which is not in /{_LIBRARIES}",
                remedy="leave the file out in images/debian/exclude.txt",
            )
        _install(root, _LIBRARIES / library, tree)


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
