"""The two archives that pass between the controller and a remote host."""

import shutil
import tarfile
import tempfile
from pathlib import Path

from iskios import cache, overlay, tools
from iskios.digest import file_digest, files_below, tree_digests
from iskios.errors import HostError
from iskios.measure import raw
from iskios.paths import data_root

_DATA = ("experiments", "images", "kernel-src", "requirements", "toolchain")


def bundle() -> Path:
    """The package with the data that builds and measurements need, laid out as in the wheel."""
    package = Path(__file__).resolve().parent
    files = {f"iskios/{path.relative_to(package)}": path for path in package.rglob("*.py")}
    for folder in _DATA:
        for path in files_below(data_root() / folder):
            files[f"iskios/data/{path.relative_to(data_root())}"] = path
    if top := overlay.folder():
        files |= {f"overlay/{name}": top / name for name in overlay.digests()}

    def pack(work: cache.Workspace) -> None:
        with tarfile.open(work.out / "iskios.tar.gz", "w:gz", dereference=True) as archive:
            for name, path in sorted(files.items()):
                archive.add(path, name)

    entry = cache.Entry("bundle", {name: file_digest(path) for name, path in files.items()})
    return entry.ensure(pack) / "iskios.tar.gz"


def receive(run_dir: Path, archive: Path, host: str) -> bool:
    """Adds one host's folder to the run, deletes the archive, and says whether anything is new."""
    target = raw.host_folder(run_dir, host)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=run_dir, prefix=".receive-") as scratch:
        unpack = ["tar", "-xf", str(archive), "--no-same-owner", "-C", scratch]
        tools.output_of(unpack, what=f"unpacking the raw output of {host}")
        received = raw.host_folder(Path(scratch), host)
        if not (received / raw.HOST_FILE).is_file():
            raise HostError(f"{host} sent no raw output")
        before = tree_digests(target)
        shutil.copytree(received, target, symlinks=True, dirs_exist_ok=True)
    archive.unlink()
    return tree_digests(target) != before
