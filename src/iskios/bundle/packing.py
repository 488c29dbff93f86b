"""Writes a bundle: its archives, their checksums, and the program that unpacks them."""

import os
import shlex
import shutil
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from iskios import build_root, checkout, overlay, progress, tools
from iskios.bundle import contents, runtime
from iskios.digest import file_digest, files_below
from iskios.errors import UsageError
from iskios.kernel import source
from iskios.measure.plan import Plan
from iskios.paths import data_root

_SECONDS = 120
_TAR_SAW_A_CHANGE = 1
_CHECKSUMS = "SHA256SUMS"
_CODE = (
    "src",
    "experiments",
    "images",
    "kernel-src",
    "playbooks",
    "plots",
    "requirements",
    "scripts",
    "toolchain",
)


@dataclass(frozen=True)
class _Archive:
    """Is unpacked into the folder that holds it in the bundle, under its own name."""

    name: str
    folder: Path
    members: Sequence[str] = (".",)
    harmless_status: int = 0


def _sources() -> _Archive:
    if checkout.exists():
        # Not what a user has left lying about, which may be private.
        code = [name for name in checkout.files() if Path(name).parts[0] in _CODE]
        return _Archive("source", data_root(), sorted({*checkout.files(untracked=False), *code}))
    package = Path(__file__).resolve().parents[1]
    if data_root().is_relative_to(package):
        return _Archive("source/src/iskios", package)
    return _Archive("source", data_root(), _CODE)


def _runs(folders: Sequence[Path]) -> list[_Archive]:
    archives: dict[str, _Archive] = {}
    for folder in folders:
        name = folder.resolve().name
        if not (folder / "measurements.csv").is_file():
            raise UsageError(f"{folder} is not a run: it has no measurements.csv")
        if name in archives or not name.isprintable() or "\\" in name:
            raise UsageError(f"the name of {folder} is taken or unprintable", remedy="rename it")
        archives[name] = _Archive(f"results/{name}", folder)
    return list(archives.values())


def _settings(root: build_root.BuildRoot) -> str:
    """Shell lines that give the unpacked program the cache keys of this one."""
    literal = {
        "ISKIOS_MIRROR": os.environ.get("ISKIOS_MIRROR", ""),
        checkout.COMMIT_VARIABLE: checkout.commit() or "",
    }
    paths = {"ISKIOS_PYTHON_TREE": f"cache/entries/{root.tree.parent.name}/{root.tree.name}"}
    if tarball := source.user_tarball():
        paths[source.TARBALL_VARIABLE] = f"linux/{tarball.name}"
    if overlay.folder():
        paths[overlay.VARIABLE] = "overlay"
    lines = [f"export {name}={shlex.quote(value)}\n" for name, value in literal.items()]
    lines += [f'export {name}="$home"/{shlex.quote(path)}\n' for name, path in paths.items()]
    return "".join(lines)


def _write(archive: _Archive, bundle: Path) -> None:
    target = bundle / "archives" / f"{archive.name}.tar.gz"
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile() as members:
        members.writelines(os.fsencode(name) + b"\0" for name in archive.members)
        members.flush()
        # The cache tells by exact times which files to read again.
        tar = ["tar", "--format=posix", "--owner=0", "--group=0", "--use-compress-program=gzip -1"]
        files = ["-C", str(archive.folder), "--null", "--verbatim-files-from", "-T", members.name]
        tools.output_of(
            [*tar, "--force-local", "-cf", target, *files],
            what=f"packing {archive.folder}",
            harmless=archive.harmless_status,
        )


def pack(plan: Plan, runs: Sequence[Path], out: Path) -> None:
    if out.exists() and not (out.is_dir() and not any(out.iterdir())):
        raise UsageError(f"{out} exists already", remedy="name a new or empty folder")
    archives = [*_runs(runs), _sources()]
    if top := overlay.folder():
        archives.append(_Archive("overlay", top, list(overlay.digests())))
    if tarball := source.user_tarball():
        archives.append(_Archive("linux", tarball.parent, [tarball.name]))
    # Other jobs touch the entries and link to their files. Each entry has checksums of its own.
    entries = [
        _Archive(f"cache/entries/{path.name}", path, harmless_status=_TAR_SAW_A_CHANGE)
        for path in contents.cache_entries(plan)
    ]
    root = build_root.ensure()
    # The build root is by far the largest, and should not start last.
    entries.sort(key=lambda archive: archive.folder != root.tree.parent)
    archives = [*entries, _Archive("runtime", runtime.ensure(root)), *archives]

    out.parent.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(dir=out.parent, prefix=".bundle-") as scratch,
        progress.step(f"Packing {len(archives)} archives", _SECONDS),
        ThreadPoolExecutor(tools.cores()) as pool,
    ):
        draft = Path(scratch, "bundle")
        list(pool.map(lambda archive: _write(archive, draft), archives))
        (draft / "settings").write_bytes(os.fsencode(_settings(root)))
        shutil.copy(runtime.launchers() / "README", draft)
        Path(shutil.copy(runtime.launchers() / "iskios", draft)).chmod(0o755)
        sums = (f"{file_digest(f)}  {f.relative_to(draft)}\n" for f in files_below(draft))
        (draft / _CHECKSUMS).write_bytes(os.fsencode("".join(sums)))
        draft.rename(out)
