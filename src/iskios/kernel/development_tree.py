"""A git tree for editing the kernel, and the way back to kernel-src/.

Its first commit is Linux as it comes. On export, files that Linux lacks go to
kernel-src/files/ whole, and each commit's edits of Linux's own files become a patch.
"""

import re
import shutil
import tempfile
from pathlib import Path
from typing import get_args

from iskios import progress, tools
from iskios.digest import file_digest, files_below, key_of
from iskios.errors import UsageError
from iskios.kernel import series
from iskios.variants import SeriesName

_NAME, _EMAIL, _DATE = "IskiOS", "iskios@localhost", "Fri, 1 Jan 2021 00:00:00 +0000"
# The user's own git settings must not shape the patches.
_GIT_ENVIRONMENT = (
    *("GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1", "GIT_LITERAL_PATHSPECS=1"),
    *(f"GIT_{role}_NAME={_NAME}" for role in ("AUTHOR", "COMMITTER")),
    *(f"GIT_{role}_EMAIL={_EMAIL}" for role in ("AUTHOR", "COMMITTER")),
)
_PATCH_STYLE = ("--zero-commit", "--no-signature", "--no-numbered", "--no-renames", "--abbrev=12")
_STATE, _SERIES = ".git/iskios-state", ".git/iskios-series"


def _git(tree: Path, *arguments: str | Path) -> str:
    git = ["env", *_GIT_ENVIRONMENT, tools.require("git"), "-c", "gc.auto=0", "-C", str(tree)]
    return tools.output_of([*git, *arguments], what=f"git {arguments[0]} in {tree}")


def _folders(which: SeriesName) -> tuple[Path, Path]:
    return series.files_folder(which), series.patches_folder(which)


def _series_of(tree: Path) -> SeriesName:
    record = tree / _SERIES
    recorded = record.read_text() if record.is_file() else ""
    names: tuple[SeriesName, ...] = get_args(SeriesName)
    return next((name for name in names if name == recorded), "pkk")


def _state(which: SeriesName) -> str:
    folders = _folders(which)
    return key_of(
        [{str(f.relative_to(top)): file_digest(f) for f in files_below(top)} for top in folders]
    )


def create(pristine: Path, tree: Path, which: SeriesName = "pkk") -> None:
    if tree.exists():
        raise UsageError(f"{tree} exists already", remedy="remove it, or choose another LINUX=")
    patches = series.patches(which)
    tree.parent.mkdir(parents=True, exist_ok=True)
    with (
        progress.step(f"Making the development tree {tree}", 90),
        tempfile.TemporaryDirectory(dir=tree.parent, prefix=".linux-") as scratch,
    ):
        draft = Path(scratch, "linux")
        # A real copy: editors write into files, which would change the cache through a link.
        tools.output_of(["cp", "-a", "--reflink=auto", pristine, draft], what="copying Linux")
        _git(draft, "init", "--quiet", "--initial-branch=iskios")
        _stop_ignoring_everything(draft / ".gitignore")
        _commit_all(draft, "Linux")
        series.copy_files(draft, series.files_folder(which))
        _commit_all(draft, "Add the new files of IskiOS")
        for patch in patches:
            # Like patch(1) in a build, this lets the context drift in a stable update.
            _git(draft, "am", "--quiet", "-C1", "--whitespace=nowarn", patch)
        (draft / _STATE).write_text(_state(which))
        (draft / _SERIES).write_text(which)
        draft.rename(tree)


def _stop_ignoring_everything(rules: Path) -> None:
    """Debian's source has the rule `/*`, which would keep each new file out of an export."""
    if rules.exists():
        kept = (line for line in rules.read_bytes().splitlines(True) if line.strip() != b"/*")
        rules.write_bytes(b"".join(kept))


def _commit_all(tree: Path, subject: str) -> None:
    _git(tree, "add", "--force", "--all")
    _git(tree, "commit", "--quiet", "--allow-empty", "--message", subject)


def export(tree: Path, *, force: bool = False) -> tuple[int, int]:
    """Returns the numbers of files and of patches."""
    _refuse_to_lose_work(tree, force)
    base = _git(tree, "rev-list", "--max-parents=0", "HEAD").strip()
    added = _names(tree, "diff", "--diff-filter=A", base, "HEAD")
    touched = _names(tree, "log", "--format=", "--diff-filter=MDT", f"{base}..HEAD")
    edited = sorted(touched & set(_git(tree, "ls-tree", "-rz", "--name-only", base).split("\0")))

    which = _series_of(tree)
    folders = _folders(which)
    with tempfile.TemporaryDirectory(dir=folders[0].parent, prefix=".export-") as draft:
        files, patches = Path(draft, "files"), Path(draft, "patches")
        files.mkdir()
        patches.mkdir()
        for name in added:
            (files / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(tree / name, files / name)
        if edited:
            _git(tree, "format-patch", *_PATCH_STYLE, "-o", patches, f"{base}..HEAD", "--", *edited)
        written = files_below(patches)
        for patch in written:
            patch.write_bytes(_without_personal_details(patch.read_bytes()))
        (patches / "series").write_text("".join(f"{patch.name}\n" for patch in written))
        for new, old in zip((files, patches), folders, strict=True):
            if old.exists():
                old.rename(new.with_suffix(".old"))
            new.rename(old)
    (tree / _STATE).write_text(_state(which))
    return len(added), len(written)


def _names(tree: Path, command: str, *arguments: str) -> set[str]:
    listing = _git(tree, command, "-z", "--name-only", "--no-renames", *arguments)
    return set(filter(None, listing.split("\0")))


def _refuse_to_lose_work(tree: Path, force: bool) -> None:
    if not (tree / ".git").is_dir():
        raise UsageError(f"{tree} is not a development tree", remedy="run `make kernel-edit`")
    if changes := _git(tree, "status", "--porcelain").splitlines():
        raise UsageError(
            f"{tree} has uncommitted changes, such as {changes[0][3:]}",
            remedy="commit them, so that each belongs to a patch",
        )
    if _git(tree, "rev-list", "--merges", "HEAD"):
        raise UsageError(f"{tree} has merges, which patches cannot hold", remedy="rebase it")
    state = tree / _STATE
    if not force and state.exists() and state.read_text() != _state(_series_of(tree)):
        raise UsageError(
            f"kernel-src/ has changed since {tree} was made from it",
            remedy="make a new tree and cherry-pick your commits, "
            f"or overwrite the changes with `iskios dev kernel-export --force {tree}`",
        )


def _without_personal_details(patch: bytes) -> bytes:
    message, diff_start, diff = patch.partition(b"\n---\n")
    author = f"From: {_NAME} <{_EMAIL}>\nDate: {_DATE}".encode()
    message = re.sub(rb"(?ms)^From: .*?^Date: [^\n]*", author, message, count=1)
    return re.sub(rb"\n+Signed-off-by: [^\n]*", b"", message) + diff_start + diff
