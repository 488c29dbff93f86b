"""Writes initramfs archives whose bytes depend only on names, contents and execute bits."""

import os
import stat
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

_HEADER = 110
_TRAILER = "TRAILER!!!"


@dataclass(frozen=True)
class Member:
    mode: int
    data: bytes = b""


FOLDER = Member(stat.S_IFDIR | 0o755)


def file(data: bytes, *, executable: bool = False) -> Member:
    return Member(stat.S_IFREG | (0o755 if executable else 0o644), data)


def members_of(path: Path, name: str) -> dict[str, Member]:
    """`path` and all below it, under `name`. Links stay links."""
    if path.is_symlink():
        return {name: Member(stat.S_IFLNK | 0o777, os.fsencode(path.readlink()))}
    if path.is_file():
        return {name: file(path.read_bytes(), executable=bool(path.stat().st_mode & 0o100))}
    if not path.is_dir():
        raise OSError(0, "not a file, a folder or a link", str(path))
    members = {name: FOLDER}
    for child in path.iterdir():
        members |= members_of(child, str(PurePosixPath(name, child.name)))
    return members


def archive(members: Mapping[str, Member]) -> bytes:
    """A "newc" archive. The kernel makes no parent folders, so they are added."""
    parents = {str(parent): FOLDER for name in members for parent in PurePosixPath(name).parents}
    entries = sorted((parents | dict(members)).items())
    entries.append((_TRAILER, Member(0)))
    return b"".join(_encode(inode, *entry) for inode, entry in enumerate(entries, start=1))


def members_in(data: bytes) -> dict[str, Member]:
    """The inverse of `archive`."""
    members: dict[str, Member] = {}
    at = 0
    while True:
        fields = [int(data[start : start + 8], 16) for start in range(at + 6, at + _HEADER, 8)]
        mode, size, name_end = fields[1], fields[6], at + _HEADER + fields[11]
        name, start = os.fsdecode(data[at + _HEADER : name_end - 1]), name_end + -name_end % 4
        if name == _TRAILER:
            return members
        members[name] = Member(mode, data[start : start + size])
        at = start + size + -size % 4


def unpack(members: Mapping[str, Member], top: Path) -> None:
    for name, member in sorted(members.items()):
        path = top / name
        if stat.S_ISLNK(member.mode):
            path.symlink_to(os.fsdecode(member.data))
            continue
        if stat.S_ISDIR(member.mode):
            path.mkdir(parents=True, exist_ok=True)
        else:
            path.write_bytes(member.data)
        path.chmod(stat.S_IMODE(member.mode))


def _encode(inode: int, name: str, member: Member) -> bytes:
    path = os.fsencode(name) + b"\0"
    owner = group = mtime = checksum = 0
    links, devices = 1, (0, 0, 0, 0)
    fields = (inode, member.mode, owner, group, links, mtime, len(member.data), *devices)
    header = b"070701" + b"".join(b"%08x" % field for field in (*fields, len(path), checksum))
    return _padded(header + path) + _padded(member.data)


def _padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % 4)
