"""The raw/ folder of a run: raw/HOST/host.json and raw/HOST/VARIANT/TASK-REPETITION/."""

import os
import re
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ValidationError

from iskios.datafiles import Record, read_text
from iskios.errors import UsageError
from iskios.measure.plan import Task
from iskios.measure.suites import Suite

Clock = Literal["wall", "wall-emulated", "instructions", "static"]
M = TypeVar("M", bound=BaseModel)

TASK_FILE = "task.json"
HOST_FILE = "host.json"
SIZES_FILE = "sizes.json"


class Build(Record):
    key: str
    release: str
    config_sha256: str
    bzimage_sha256: str
    audit_skipped: bool = False
    boot: str | None = None
    """The words that the kernel's "pkk:" line must hold."""
    seed: str | None = None
    """Of its pads, if it has any. A user's own is secret, and reads "own"."""
    command_line: str | None = None
    """Of a kernel that was measured where it ran. A guest's is among QEMU's arguments."""


class TaskRecord(Record):
    """What made a folder of raw output. It is written last, so it also says that it is whole."""

    variant: str
    suite: str
    repetition: int
    clock: Clock | None
    """None for the checks, which measure nothing."""
    build: Build
    job_sha256: str | None = None
    qemu_arguments: list[str] = []  # noqa: RUF012 (pydantic copies defaults)
    error: str | None = None
    definition: Suite
    """The suite as it was, so that a later edit cannot change how this output is read."""


class HostRecord(Record):
    commit: str | None
    overlay: str | None = None
    """A hash of its files."""
    cpu: str
    accelerator: str
    libvirt: str | None = None
    emulated_because: str | None = None
    seed: int
    image_sha256: str
    buildroot_sha256: str | None = None
    kernel_source: dict[str, object]
    drift: list[str]
    packages: dict[str, str]
    applications: dict[str, str] = {}  # noqa: RUF012
    erim_packages: dict[str, str] = {}  # noqa: RUF012
    i386_image_sha256: str | None = None
    i386_packages: dict[str, str] = {}  # noqa: RUF012
    i386_applications: dict[str, str] = {}  # noqa: RUF012


def host_folder(run_dir: Path, host: str) -> Path:
    if not re.fullmatch(r"[^/\0]+", host) or host in (".", ".."):
        raise UsageError(f"'{host}' cannot name a host's folder", remedy="rename the host")
    return run_dir / "raw" / host


def task_folder(host_dir: Path, task: Task) -> Path:
    return host_dir / task.variant.name / f"{task.name}-{task.repetition}"


def write_text(path: Path, text: str) -> None:
    """All or nothing, even if the machine stops."""
    draft = path.with_name(f".{path.name}.draft")
    with draft.open("w", encoding="utf-8") as stream:
        stream.write(text)
        stream.flush()
        os.fsync(stream.fileno())
    draft.replace(path)


def write(path: Path, record: BaseModel) -> None:
    write_text(path, record.model_dump_json(indent=2) + "\n")


def read(path: Path, shape: type[M]) -> M:
    try:
        return shape.model_validate_json(read_text(path))
    except ValidationError as error:
        raise UsageError(
            f"{path} is damaged: {error.errors()[0]['msg']}",
            remedy=f"delete {path.parent} and run again to measure it anew",
        ) from error
