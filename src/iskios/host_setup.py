"""The few things on a host that need root: its packages, and leave to make user namespaces."""

import getpass
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rich.prompt import Confirm

from iskios import build_root, progress
from iskios.errors import HostError
from iskios.paths import data_root

BUNDLE_VARIABLE = "ISKIOS_BUNDLE"
SYSCTL = Path("/proc/sys")
ID_FILES = (Path("/etc/subuid"), Path("/etc/subgid"))
# Each setting, the value with which it denies, and one with which it allows.
_POLICIES = (
    ("kernel.apparmor_restrict_unprivileged_userns", "1", "0"),
    ("kernel.unprivileged_userns_clone", "0", "1"),
    ("user.max_user_namespaces", "0", "10000"),
)
_FIRST_ID, _IDS = 100000, 65536
_AS_ROOT = "or run IskiOS as root, which needs no user namespace"


@dataclass(frozen=True)
class Change:
    reason: str
    script: str
    """What root has to run."""


def from_bundle() -> bool:
    """A bundle brings its Debian trees, so nothing is needed to make one."""
    return bool(os.environ.get(BUNDLE_VARIABLE))


def install_packages() -> None:
    script = data_root() / "scripts/install-host-packages"
    if subprocess.run(["sh", script], stdout=sys.__stderr__, check=False).returncode:
        raise HostError("the host's packages could not be installed", remedy="see the lines above")


def _sandbox_works() -> bool:
    try:
        build_root.require_sandbox()
    except HostError:
        return False
    return True


def _policy_changes() -> Iterator[Change]:
    for name, denying, allowing in _POLICIES:
        path = SYSCTL / name.replace(".", "/")
        if path.exists() and path.read_text().strip() == denying:
            yield Change(
                f"{name} is {denying}",
                f"echo {allowing} >{shlex.quote(str(path))}",
            )


def _id_changes() -> Iterator[Change]:
    user = getpass.getuser()
    for path in ID_FILES:
        lines = path.read_text(errors="replace").splitlines() if path.exists() else []
        ranges = [fields for line in lines if len(fields := line.strip().split(":")) == 3]
        if not any(owner in (user, str(os.getuid())) for owner, _, _ in ranges):
            ends = (int(a) + int(n) for _, a, n in ranges if a.isdigit() and n.isdigit())
            # Not usermod, which knows only local accounts.
            line = shlex.quote(f"{user}:{max([_FIRST_ID, *ends])}:{_IDS}")
            yield Change(
                f"{path} gives {user} none of the ids that mmdebstrap uses",
                f"printf '\\n%s\\n' {line} >>{shlex.quote(str(path))}",
            )


def needed_changes() -> list[Change]:
    if os.getuid() == 0:
        return []
    makes_trees = not (from_bundle() or build_root.entry().path.is_dir())
    # AppArmor may exempt bubblewrap and still deny mmdebstrap.
    changes = list(_policy_changes()) if makes_trees or not _sandbox_works() else []
    return [*changes, *(_id_changes() if makes_trees else ())]


def _carry_out(changes: list[Change], *, agreed: bool) -> None:
    progress.say("Builds need user namespaces, which this host denies you. Root can mend that:")
    for change in changes:
        progress.say(f"  # {change.reason}\n  {change.script}")
    progress.say(f"A setting below {SYSCTL} applies to all users, and lasts until the next boot.")
    if not shutil.which("sudo"):
        raise HostError("there is no sudo", remedy=f"have root run the lines above, {_AS_ROOT}")
    if not (agreed or (sys.stdin.isatty() and Confirm.ask("Run these with sudo?", default=False))):
        raise HostError(
            "user namespaces are denied",
            remedy=f"run `iskios setup --yes` to make these changes with sudo, {_AS_ROOT}",
        )
    script = "\n".join(change.script for change in changes)
    if subprocess.run(["sudo", "sh", "-ec", script], check=False).returncode:
        raise HostError("sudo did not make the changes", remedy=f"have root make them, {_AS_ROOT}")


def prepare(*, agreed: bool = False) -> None:
    """Changes a policy only with the user's consent."""
    if not from_bundle():
        install_packages()
    if changes := needed_changes():
        _carry_out(changes, agreed=agreed)
    build_root.require_sandbox()
