"""What a run already holds, and whether more may be added to it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from iskios import cache
from iskios.digest import key_of
from iskios.errors import UsageError
from iskios.measure import raw, rows
from iskios.measure.raw import Build, HostRecord, TaskRecord

_NEW_RUN = "choose a new --out, so that one run does not mix two set-ups"
_ON_DEMAND = (
    "applications",
    "erim_packages",
    "i386_image_sha256",
    "i386_packages",
    "i386_applications",
)


def lock_for(host_dir: Path) -> FileLock:
    return cache.lock_for(f"run-{key_of(str(host_dir.resolve()))}")


@contextmanager
def sole_writer(host_dir: Path) -> Iterator[None]:
    try:
        with lock_for(host_dir).acquire(timeout=0):
            yield
    except Timeout as error:
        raise UsageError(f"another job is writing to {host_dir}", remedy="let it end") from error


def record_host(host_dir: Path, now: HostRecord) -> None:
    path = host_dir / raw.HOST_FILE
    if not any(host_dir.glob(f"*/*/{raw.TASK_FILE}")):
        host_dir.mkdir(parents=True, exist_ok=True)
        raw.write(path, now)
        return
    before = raw.read(path, HostRecord)
    same = ["accelerator", "libvirt", "image_sha256", "buildroot_sha256", "cpu"]
    if before.i386_image_sha256 and now.i386_image_sha256:
        same.append("i386_image_sha256")
    for field in same:
        if getattr(before, field) != getattr(now, field):
            raise UsageError(f"{host_dir} was measured with another {field}", remedy=_NEW_RUN)
    if new := {
        f: getattr(now, f) for f in _ON_DEMAND if getattr(now, f) and not getattr(before, f)
    }:
        raw.write(path, before.model_copy(update=new))


def is_done(folder: Path, record: TaskRecord) -> bool:
    """A task with a failed row is run again; a good one from other inputs is never replaced.

    A check with an unexpected result stays, or a protection that fails only now and then would
    pass at the next try.
    """
    if not (folder / raw.TASK_FILE).exists():
        return False
    before = raw.read(folder / raw.TASK_FILE, TaskRecord)
    if before.error or rows.problems_of(folder, before):
        return False
    if changed := [name for name, value in record if value != getattr(before, name)]:
        message = f"{folder} was measured with another {' and '.join(changed)}"
        raise UsageError(message, remedy=_NEW_RUN)
    return True


def _kernel_of(build: Build) -> object:
    """A distribution's kernel has only its key."""
    return build.bzimage_sha256 or build.key, build.command_line


def refuse_other_kernels(pending: Mapping[Path, TaskRecord]) -> None:
    """A suite that is added to a run must be about the kernels of its other suites."""
    builds = {(task.parent, record.build.seed): record.build for task, record in pending.items()}
    for (folder, seed), now in builds.items():
        for path in folder.glob(f"*/{raw.TASK_FILE}"):
            before = raw.read(path, TaskRecord).build
            is_rival = path.parent not in pending and before.seed == seed
            if is_rival and _kernel_of(before) != _kernel_of(now):
                raise UsageError(f"{path.parent} was measured with another build", remedy=_NEW_RUN)
