"""The build cache: folders named by a hash of their inputs.

An entry is made in work/ and renamed into place under a lock, so a folder that
has its final name is complete. An interrupted build finds its work folder again.
An entry that has been damaged since is made anew.
"""

import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from iskios import cache_contents, progress
from iskios.digest import key_of
from iskios.errors import HostError
from iskios.paths import cache_root

_INPUTS = "inputs.json"
_found_whole: set[Path] = set()
_recordings: list[set[Path]] = []


@dataclass(frozen=True)
class Workspace:
    """Where an entry is made. Only `out` and the log are kept."""

    scratch: Path

    @property
    def out(self) -> Path:
        return self.scratch / "out"

    @property
    def log(self) -> Path:
        return self.scratch / "build.log"


def folder(name: str) -> Path:
    path = cache_root() / name
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise HostError(
            f"cannot create the cache folder {path}: {error.strerror}",
            remedy="set ISKIOS_CACHE to a folder that you can write to",
        ) from error
    return path


def remove(path: Path) -> None:
    """Moves it first, so that an interrupted removal leaves no entry that looks whole."""
    doomed = tempfile.mkdtemp(dir=folder("work"), prefix="removing-")
    path.rename(Path(doomed, path.name))
    shutil.rmtree(doomed)


def lock_for(name: str) -> FileLock:
    return FileLock(folder("locks") / f"{name}.lock")


@contextmanager
def _locked(name: str) -> Iterator[None]:
    lock = lock_for(name)
    try:
        # Long enough for another job that only looks the entry over.
        lock.acquire(timeout=5)
    except Timeout:
        progress.say(f"Waiting for another job that is making {name}")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def recording() -> Iterator[set[Path]]:
    """Gathers the folder of each entry that is used meanwhile."""
    _recordings.append(set())
    try:
        yield _recordings[-1]
    finally:
        _recordings.pop()


@dataclass(frozen=True)
class Entry:
    kind: str
    inputs: Mapping[str, object]

    @property
    def name(self) -> str:
        return f"{self.kind}-{key_of(self.inputs)}"

    @property
    def path(self) -> Path:
        return cache_root() / "entries" / self.name

    def ensure(self, make: Callable[[Workspace], None]) -> Path:
        """The entry's folder, made by `make` unless it exists and is whole."""
        if not (self.path in _found_whole and self.path.is_dir()):
            with _locked(self.name):
                if self.path.is_dir() and (damage := self._damage()):
                    progress.say(f"Making {self.name} anew, because its {damage}")
                    remove(self.path)
                if not self.path.is_dir():
                    self._publish(make)
            _found_whole.add(self.path)
        # Pruning goes by the time of last use.
        os.utime(self.path)
        for used in _recordings:
            used.add(self.path)
        return self.path

    def _damage(self) -> str | None:
        # An entry of an earlier release has no list of its contents, and is taken as it is.
        if (self.path / _INPUTS).exists() and not (self.path / cache_contents.FILE).exists():
            cache_contents.record(self.path)
        return cache_contents.damage(self.path)

    def _publish(self, make: Callable[[Workspace], None]) -> None:
        work = Workspace(folder("work") / self.name)
        if work.out.exists():
            shutil.rmtree(work.out)
        work.out.mkdir(parents=True)
        make(work)
        (work.out / _INPUTS).write_text(json.dumps(self.inputs, indent=2) + "\n")
        if work.log.exists():
            work.log.rename(work.out / work.log.name)
        cache_contents.record(work.out)
        work.out.rename(folder("entries") / self.name)
        shutil.rmtree(work.scratch)
