"""Plays playbooks/site.yml, and shows its stages' progress and errors as our own."""

import fcntl
import os
import shlex
import sys
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from iskios import cache, progress
from iskios.errors import HostError, IskiosError, UsageError
from iskios.paths import cache_root, data_root

Variables = Mapping[str, str | list[str]]
_WHEN_UNREACHABLE = (
    "what other hosts measured is in the run; give it as --out again, "
    "with this host back or out of the inventory"
)


class _LiteralDumper(yaml.SafeDumper):
    """Marks each string so that Ansible does not read a user's {{ as a template."""


class _Literal(str):
    pass


def _require_utf8(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        message = f"Ansible cannot pass on {os.fsencode(text)!r}, which is not UTF-8"
        raise UsageError(message, remedy="use a folder with another name") from error
    return text


_LiteralDumper.add_representer(
    _Literal,
    lambda dumper, text: dumper.represent_scalar("!unsafe", _require_utf8(str(text)), style='"'),
)


def _as_yaml(variables: Variables) -> str:
    literal = {
        name: _Literal(value) if isinstance(value, str) else list(map(_Literal, value))
        for name, value in variables.items()
        # Ansible would read a marked empty string as null.
        if value
    }
    return yaml.dump(literal, Dumper=_LiteralDumper)


class _Listener:
    """Follows Ansible's events, and the file that local stages write their progress to."""

    def __init__(self, relay: Path, log: Path, name_tasks: bool) -> None:
        self.failures: list[IskiosError] = []
        self._relay, self._log, self._name_tasks = relay, log, name_tasks
        self._shown = 0

    def show_progress(self) -> None:
        lines = self._relay.read_text(encoding="utf-8", errors="replace").split("\n")[:-1]
        for line in lines[self._shown :]:
            progress.console.print(line)
        self._shown = len(lines)

    def on_event(self, event: dict[str, Any]) -> bool:
        with self._log.open("a", encoding="utf-8", errors="replace") as log:
            print(event.get("stdout", ""), file=log)
        kind, data = event["event"], event.get("event_data", {})
        if kind == "playbook_on_task_start" and self._name_tasks:
            progress.console.print(data["task"])
        elif kind == "playbook_on_no_hosts_matched":
            self.failures.append(UsageError("the inventory names no host"))
        elif kind in ("runner_on_failed", "runner_on_unreachable"):
            self.failures.append(self._failure(data["host"], data["task"], data["res"]))
        return False

    def _failure(self, host: str, task: str, result: dict[str, Any]) -> IskiosError:
        stderr = "\n" + result.get("stderr", "")
        _, ours, described = stderr.partition("\nerror: ")
        if ours:
            # A stage's own message already has its remedy and log.
            kind = UsageError if result.get("rc") == UsageError.exit_status else HostError
            return kind(described if host == "localhost" else f"on {host}: {described}")
        cause = stderr.strip().rpartition("\n")[2] or result.get("msg", "no reason given")
        remedy = _WHEN_UNREACHABLE if result.get("unreachable") else None
        return HostError(f"'{task}' failed on {host}: {cause}", remedy, self._log)


def play(variables: Variables, inventory: Path | None) -> None:
    import ansible_runner

    log = cache.folder("logs") / f"ansible-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.log"
    with tempfile.TemporaryDirectory(prefix="iskios-") as scratch:
        relay, variables_file = Path(scratch, "progress"), Path(scratch, "variables.yml")
        alive = relay.open("w")
        fcntl.flock(alive, fcntl.LOCK_EX)
        own = {
            "iskios_hosts": "all" if inventory else "localhost",
            "iskios_controller_command": [sys.executable, "-m", "iskios"],
        }
        variables_file.write_text(_as_yaml({**variables, **own}))
        arguments = ["--extra-vars", f"@{variables_file}"]
        if inventory:
            arguments += ["--inventory", str(inventory.resolve())]
        listener = _Listener(relay, log, name_tasks=inventory is not None)
        thread, runner = ansible_runner.run_async(
            private_data_dir=scratch,
            project_dir=str(data_root() / "playbooks"),
            playbook="site.yml",
            cmdline=shlex.join(arguments),
            envvars=_environment(relay, strict_inventory=inventory is not None),
            event_handler=listener.on_event,
            cancel_callback=lambda: not relay.exists(),
            settings={"pexpect_timeout": 1},
            suppress_env_files=True,
            quiet=True,
        )
        try:
            while thread.is_alive():
                thread.join(0.3)
                listener.show_progress()
        finally:
            # After Ctrl-C, this tells Ansible and the stages to stop.
            relay.unlink()
            alive.close()
            thread.join()

    for failure in listener.failures[1:]:
        progress.console.print(failure.describe())
    if listener.failures:
        raise listener.failures[0]
    if runner.rc:
        output = log.read_text(encoding="utf-8") if log.exists() else ""
        if inventory and "No inventory was parsed" in output:
            raise UsageError(f"Ansible cannot read the inventory {inventory}", log=log)
        raise HostError(f"Ansible failed with status {runner.rc}", log=log)
    log.unlink()


def _environment(relay: Path, *, strict_inventory: bool) -> dict[str, str]:
    return {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")]),
        "ISKIOS_CACHE": str(cache_root()),
        progress.RELAY_VARIABLE: str(relay),
        "ANSIBLE_INVENTORY_UNPARSED_FAILED": str(strict_inventory),
        "ANSIBLE_NOCOLOR": "true",
        "ANSIBLE_PIPELINING": "true",
        # Ansible refuses to start in a locale that is not UTF-8.
        "LC_ALL": "C.UTF-8",
    }
