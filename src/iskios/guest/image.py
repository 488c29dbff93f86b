"""The guest's root file system: a trimmed copy of some of the build root's packages."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from iskios import build_root, cache, progress, tools
from iskios.arches import Arch
from iskios.build_root import BuildRoot
from iskios.datafiles import read_lines
from iskios.digest import tree_digests
from iskios.errors import UsageError
from iskios.guest import cpio
from iskios.guest.packages import MERGED_INTO_USR, install
from iskios.guest.programs import compile_program
from iskios.paths import data_root

SECONDS = 10
_FILE_NAME = "rootfs.cpio"
_FOLDERS = ("dev", "proc", "sys", "tmp", "var/tmp", "work")
_MANUALS = ("usr/share/doc/*", "usr/share/man/*")
_LINKS = {
    "init": "usr/bin/iskios-init",
    "usr/bin/awk": "mawk",
    **{name: f"usr/{name}" for name in MERGED_INTO_USR},
}


def _recipe() -> Path:
    return data_root() / "images/debian"


def _runner() -> Path:
    return data_root() / "images/runner"


def entry(root: BuildRoot) -> cache.Entry:
    # Any package may supply a library, and an image takes only seconds.
    sources = {"recipe": tree_digests(_recipe()), "runner": tree_digests(_runner())}
    return cache.Entry("image", {**sources, "packages": root.versions})


def ensure(arch: Arch = "amd64") -> Path:
    root = build_root.ensure_for_guests(arch)

    def build(work: cache.Workspace) -> None:
        with progress.step("Making the guest image", SECONDS):
            assemble(root, work)

    return entry(root).ensure(build) / _FILE_NAME


def assemble(root: BuildRoot, work: cache.Workspace) -> Path:
    tree = work.out / "tree"
    excluded = read_lines(_recipe() / "exclude.txt")
    install(root, read_lines(_recipe() / "packages.txt"), excluded, tree)
    for source in sorted(_runner().glob("*.c")):
        shutil.copy(compile_program(source, arch=root.arch), tree / "usr/bin")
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
        install(root, packages, _MANUALS, work.out / "packages")

    inputs = {"names": sorted(packages), "excluded": _MANUALS, "packages": root.versions}
    return cache.Entry("packages", inputs).ensure(build) / "packages"
