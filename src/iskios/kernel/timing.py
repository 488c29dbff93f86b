"""The CPU time of a kernel's build, where that is a fair figure.

It differs from build to build and from host to host, so it has a cache entry of its own: the
kernel's folder stays reproducible, and travels to another host without it.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from iskios import cache
from iskios.datafiles import read_text

_TIMES, _CCACHE_LOG, _SECONDS = ".make-times", ".ccache-log", "cpu-seconds"
ENVIRONMENT = {"CCACHE_STATSLOG": f"/build/{_CCACHE_LOG}"}


def timed(command: Sequence[str]) -> list[str]:
    """Counts inside the sandbox, since bubblewrap does not pass its children's times on."""
    return ["sh", "-c", f'"$@" && times >>/build/{_TIMES}', "sh", *command]


def fair_seconds(objects: Path) -> float | None:
    """User and system time of every make in `objects`, unless ccache spared it a compilation."""
    if not (objects / _CCACHE_LOG).exists():
        return None
    # Only a file's first turn counts: Kbuild's probes and a relink repeat the build's own work.
    first: dict[str, str] = {}
    for name, events in re.findall(r"# (.*)\n((?:\w+\n)*)", read_text(objects / _CCACHE_LOG)):
        first.setdefault(name, events)
    first.pop("/dev/null", None)
    if not first or any("cache_hit" in events for events in first.values()):
        return None
    times = re.findall(r"(\d+)m([\d.]+)s", read_text(objects / _TIMES))
    return sum(60 * int(minutes) + float(seconds) for minutes, seconds in times)


def entry(kernel_key: str) -> cache.Entry:
    return cache.Entry("build-time", {"kernel": kernel_key})


def write(folder: Path, seconds: float) -> None:
    (folder / _SECONDS).write_text(f"{seconds:.2f}\n")


def read(folder: Path) -> float:
    return float(read_text(folder / _SECONDS))


def recorded(kernel_key: str) -> float | None:
    folder = entry(kernel_key).path
    return read(folder) if (folder / _SECONDS).exists() else None
