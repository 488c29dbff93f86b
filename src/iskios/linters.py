"""shellcheck, clang-format and checkpatch, in the build root's versions."""

import subprocess
from fnmatch import fnmatch

from iskios import checkout, progress
from iskios.build_root import BuildRoot
from iskios.kernel import source
from iskios.paths import data_root

_KERNEL_CODE = (
    "kernel-src/files/",
    "kernel-src/krx/files/",
    "kernel-src/erim/files/",
    "experiments/checks/module/",
    "examples/*/files/",
    "tests/pipeline/key-user/",
    "experiments/compatibility/modules/",
    "examples/*/module/",
)
# These do mean that there is no such system call, or option of prctl.
_WITH_ENOSYS = [f"kernel-src/erim/files/security/erim/{name}.c" for name in ("calls", "hooks")]
_CHECKPATCH = (
    "/linux/scripts/checkpatch.pl",
    "--root=/linux",
    "--no-signoff",
    "--show-types",
    "-q",
)


def _is_shell(name: str) -> bool:
    with (data_root() / name).open("rb") as stream:
        first = stream.readline(80).rstrip()
    return first.startswith(b"#!") and first.endswith((b"/sh", b"bash"))


def jobs() -> list[tuple[tuple[str, ...], list[str]]]:
    """Each linter's command, and its files."""
    names = checkout.files()
    code = [name for name in names if name.endswith((".c", ".h", ".cpp", ".S"))]
    kernel_code = [name for name in code if any(fnmatch(name, f"{p}*") for p in _KERNEL_CODE)]
    user_code = [name for name in code if name not in kernel_code and not name.endswith(".S")]
    patches = [n for n in names if n.endswith(".patch")]
    return [
        (("shellcheck",), list(filter(_is_shell, names))),
        (("clang-format-22", "--dry-run", "--Werror"), user_code),
        ((*_CHECKPATCH, "--file"), [name for name in kernel_code if name not in _WITH_ENOSYS]),
        ((*_CHECKPATCH, "--ignore=ENOSYS", "--file"), [n for n in names if n in _WITH_ENOSYS]),
        (_CHECKPATCH, patches),
    ]


def all_pass(root: BuildRoot) -> bool:
    mounts = {"/project": data_root(), "/linux": source.ensure(root)}
    # Or checkpatch would take the project's git history for Linux's.
    env = {"GIT_DIR": "/nonexistent"}
    passed = True
    for linter, files in jobs():
        progress.say(f"{' '.join(linter)}: {len(files)} files")
        if files:
            command = root.command([*linter, *files], read=mounts, env=env, cwd="/project")
            passed &= subprocess.run(command, check=False).returncode == 0
    return passed
