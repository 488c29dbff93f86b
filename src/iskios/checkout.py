"""What git knows of the project, where it runs from a checkout."""

import os
import shutil
import subprocess

from iskios import tools
from iskios.paths import data_root

COMMIT_VARIABLE = "ISKIOS_COMMIT"
"""A bundle has no history, and names its commit here."""


def exists() -> bool:
    return bool(shutil.which("git")) and (data_root() / ".git").exists()


def commit() -> str | None:
    if not exists():
        return os.environ.get(COMMIT_VARIABLE) or None
    describe = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    done = subprocess.run(describe, cwd=data_root(), capture_output=True, text=True, check=False)
    return done.stdout.strip() or None


def files(*, untracked: bool = True) -> list[str]:
    git = [tools.require("git"), "-C", str(data_root()), "ls-files", "-z", "--cached"]
    listing = [*git, *["--others", "--exclude-standard"] * untracked]
    names = tools.output_of(listing, what="listing the project's files").split("\0")
    return [name for name in names if (data_root() / name).is_file()]
