"""Builds Linux's selftests, and our own programs for 64 and 32 bits."""

from pathlib import Path

from iskios import build_root, cache, progress, tools
from iskios.build_root import BuildRoot
from iskios.datafiles import read_lines
from iskios.digest import file_digest, tree_digests
from iskios.kernel import source
from iskios.paths import data_root

_SECONDS_A_COLLECTION = 30


def _recipe() -> Path:
    return data_root() / "images/compatibility"


def tree() -> BuildRoot:
    return build_root.ensure_tree("compatibility", read_lines(_recipe() / "packages.txt"))


def _inputs(script: Path) -> dict[str, object]:
    linux = source.entry(build_root.ensure()).inputs
    return {"linux": linux, "script": file_digest(script), **tree().versions_of("gcc-12", "libc6")}


def selftests(collection: str) -> Path:
    """From the source that the kernels have, without our changes."""
    script, user_keys = _recipe() / "build-selftests.sh", _recipe() / "user-keys.c"

    def build(work: cache.Workspace) -> None:
        linux, what = work.scratch / "linux", f"building the selftests of {collection}"
        with progress.step(what.capitalize(), _SECONDS_A_COLLECTION):
            # Their makefiles write beside the source.
            pristine = source.ensure(build_root.ensure())
            tools.run_logged(["cp", "-alTf", pristine, linux], what=what, log=work.log)
            command = tree().command(
                ["sh", "/build.sh", collection],
                read={"/build.sh": script, "/user-keys.c": user_keys},
                write={"/src": linux, "/out": work.out},
            )
            tools.run_logged(command, what=what, log=work.log)

    inputs = {"collection": collection, **_inputs(script)}
    if collection == "mm":
        inputs["user_keys"] = file_digest(user_keys)
    return cache.Entry("selftests", inputs).ensure(build) / "selftests"


def own(sources: Path) -> Path:
    """A folder with a program for each C file of `sources`."""
    script = _recipe() / "build-programs.sh"

    def build(work: cache.Workspace) -> None:
        (out := work.out / "programs").mkdir()
        command = tree().command(
            ["sh", "/build.sh"], read={"/build.sh": script, "/src": sources}, write={"/out": out}
        )
        tools.run_logged(command, what=f"compiling {sources}", log=work.log)

    entry = cache.Entry("programs", {"sources": tree_digests(sources), **_inputs(script)})
    return entry.ensure(build) / "programs"
