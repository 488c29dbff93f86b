"""Scans and rewrites every binary of the Debian trees and the guest image, on this host."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from iskios import build_root, cache, progress
from iskios.applications import tree as applications
from iskios.datafiles import Record
from iskios.erim import builds
from iskios.errors import HostError
from iskios.guest import cpio, image

FILE = "survey.json"
_INSIDE = "/survey"
_FILES_AT_ONCE = 200
_LINE = re.compile(rf"{_INSIDE}/(.+): offset (0x\w+), address 0x\w+: ([^:]+)(?:: (.+))?")
# 64-bit, little-endian, a program or a shared library, for x86-64.
_HEADER = re.compile(rb"\x7fELF\x02\x01.{10}[\x02\x03]\x00\x3e\x00", re.DOTALL)


class Finding(Record):
    file: str
    offset: str
    kind: str
    outcome: str
    """What erim-rewrite said of it."""
    is_gone: bool
    """Whether the scan of the rewritten file agrees."""

    @property
    def rules(self) -> list[int]:
        return [int(number) for number in re.findall(r"rule (\d)", self.outcome)]


class Collection(Record):
    name: str
    binaries: int
    findings: list[Finding]


class Survey(Record):
    collections: list[Collection]
    scan_us_per_page: float
    memchr_us_per_page: float


def _tool(name: str, files: Path, *arguments: str, scratch: Path) -> str:
    command = builds.tree().command(
        [f"{builds.TOP}/bin/erim-{name}", *arguments],
        read={builds.TOP: builds.installed(), _INSIDE: files},
        write={"/out": scratch},
    )
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode not in (0, 1):
        raise HostError(f"erim-{name} failed in the survey: {done.stderr.strip()}")
    return done.stdout


def _sites(output: str) -> Iterator[tuple[str, ...]]:
    """The file, the offset, the kind and any remark."""
    for line in output.splitlines():
        if not (match := _LINE.fullmatch(line)):
            raise HostError(f"the survey cannot read the line '{line}'")
        yield match.groups("")


def _binaries(top: Path) -> Iterator[str]:
    for path in sorted(top.rglob("*")):
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as stream:
                if _HEADER.match(stream.read(20)):
                    yield f"{_INSIDE}/{path.relative_to(top)}"


def _rewritten(top: Path, name: str, scratch: Path) -> Iterator[Finding]:
    said = _tool("rewrite", top, f"{_INSIDE}/{name}", "/out/copy", scratch=scratch)
    again = _tool("scan", scratch, f"{_INSIDE}/copy", scratch=scratch)
    left = {line[1] for line in _sites(again)}
    found = list(_sites(said))
    if new := left - {line[1] for line in found}:
        raise HostError(f"erim-rewrite put a new sequence into {name}, at {min(new)}")
    for _, offset, kind, outcome in found:
        gone = offset not in left
        yield Finding(file=name, offset=offset, kind=kind, outcome=outcome, is_gone=gone)


def survey_of(name: str, top: Path, scratch: Path) -> Collection:
    binaries = list(_binaries(top))
    unsafe: dict[str, None] = {}
    for start in range(0, len(binaries), _FILES_AT_ONCE):
        listed = _tool("scan", top, *binaries[start : start + _FILES_AT_ONCE], scratch=scratch)
        unsafe |= dict.fromkeys(line[0] for line in _sites(listed))
    findings = [each for file in unsafe for each in _rewritten(top, file, scratch)]
    return Collection(name=name, binaries=len(binaries), findings=findings)


def take() -> Survey:
    trees = {
        "build root": build_root.ensure().tree,
        "applications": applications.ensure().tree,
        "ERIM's applications": builds.tree().tree,
    }
    with (
        progress.step("Surveying the binaries", 60),
        tempfile.TemporaryDirectory(dir=cache.folder("guests")) as folder,
    ):
        scratch, trees["guest image"] = Path(folder, "scratch"), Path(folder, "image")
        scratch.mkdir()
        cpio.unpack(cpio.members_in(image.ensure().read_bytes()), trees["guest image"])
        collections = [survey_of(name, top, scratch) for name, top in trees.items()]
        timed = _tool("scan-speed", scratch, "/usr/lib/x86_64-linux-gnu/libc.so.6", scratch=scratch)
    ours, theirs = map(float, re.findall(r"([\d.]+) us a page", timed))
    return Survey(collections=collections, scan_us_per_page=ours, memchr_us_per_page=theirs)
