"""Starts one guest and sees it to its end."""

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, get_args

from iskios import cache
from iskios.errors import HostError, UsageError
from iskios.guest import bochs_backend, direct_backend, domain, image, libvirt_backend, outcome
from iskios.guest.job import Job
from iskios.guest.machine import IN_SANDBOX, Machine, Paths
from iskios.guest.programs import counter_plugin
from iskios.kernel.build import Kernel
from iskios.variants import Variant

Backend = Literal["qemu", "libvirt"]
BACKEND_VARIABLE = "ISKIOS_BACKEND"

_BASE_MEMORY_MIB = 512
_POLL_SECONDS = 0.1
_PANIC_GRACE_SECONDS = 3


def uses_libvirt() -> bool:
    backend = os.environ.get(BACKEND_VARIABLE) or "qemu"
    if backend not in get_args(Backend):
        raise UsageError(f"{BACKEND_VARIABLE} is '{backend}'", remedy="set it to qemu or libvirt")
    return backend == "libvirt"


@contextmanager
def log_folder() -> Iterator[Path]:
    """A folder for a guest's output, kept only if an error names it."""
    folder = Path(tempfile.mkdtemp(dir=cache.folder("guests")))
    keep = False
    try:
        yield folder
    except HostError:
        keep = True
        raise
    finally:
        if not keep:
            shutil.rmtree(folder)


@dataclass(frozen=True)
class Guest:
    variant: Variant
    kernel: Kernel
    machine: Machine
    job: Job
    own_image: Path | None = None
    """A root file system instead of Debian's."""

    @cached_property
    def job_archive(self) -> bytes:
        return self.job.archive()

    @property
    def job_sha256(self) -> str:
        return hashlib.sha256(self.job_archive).hexdigest()

    @property
    def _through_libvirt(self) -> bool:
        # A domain's XML cannot put the emulated CPUs on one thread.
        return uses_libvirt() and not (self.job.interactive or self.machine.shares_a_thread)

    @property
    def _memory_mib(self) -> int:
        # Copied files are in memory twice while unpacked, and the root may fill only half of it.
        return _BASE_MEMORY_MIB + self.job.memory_mib + 4 * (len(self.job_archive) >> 20)

    @property
    def arguments(self) -> list[str]:
        """QEMU's, or the domain's XML alone. Neither names a path of the host."""
        if self._through_libvirt:
            return [domain.describe(self.machine, self.variant, self._memory_mib, IN_SANDBOX)]
        return self.machine.qemu_arguments(self.variant, self._memory_mib, self.job.interactive)

    def run(
        self,
        folder: Path,
        timeout: float | None,
        watch: Callable[[], None] = lambda: None,
        gdb_folder: Path | None = None,
    ) -> outcome.Result:
        """Leaves the guest's output in `folder`, and calls `watch` as it grows."""
        with self._started(folder, gdb_folder) as has_ended:
            timed_out = _wait(has_ended, folder / "console", timeout, watch)
        watch()
        if self.job.interactive:
            # Ctrl-A X leaves no status.
            return outcome.unless_panicked(self.variant, folder)
        result = outcome.judge(self.variant, folder, timeout if timed_out else None)
        outcome.check_boot_line(self.variant, self.machine.append, folder)
        return result

    @contextmanager
    def _started(self, folder: Path, gdb_folder: Path | None) -> Iterator[Callable[[], bool]]:
        with tempfile.NamedTemporaryFile(dir=cache.folder("guests"), suffix=".cpio") as initrd:
            files = self.own_image or image.ensure(self.variant.arch)
            initrd.writelines([files.read_bytes(), self.job_archive])
            initrd.flush()
            counter = str(counter_plugin()) if self.machine.counted else ""
            paths = Paths(str(self.kernel.bzimage), initrd.name, counter, str(folder.resolve()))
            if self.machine.bochs:
                start = bochs_backend.started(self.machine, self.variant, self._memory_mib, paths)
            elif self._through_libvirt:
                start = libvirt_backend.started(self.machine, self.variant, self._memory_mib, paths)
            else:
                start = direct_backend.started(
                    self.machine, self.arguments, paths, gdb_folder, self.job.interactive
                )
            with start as has_ended:
                yield has_ended


def _wait(
    has_ended: Callable[[], bool], console: Path, timeout: float | None, watch: Callable[[], None]
) -> bool:
    """Waits for the end, a panic or the time limit, and says whether it was the limit."""
    started = time.monotonic()
    while not has_ended():
        if timeout is not None and time.monotonic() - started > timeout:
            return True
        watch()
        # A kernel that panics before it reads panic=-1 never resets.
        if console.exists() and outcome.PANIC.search(console.read_bytes().decode(errors="replace")):
            time.sleep(_PANIC_GRACE_SECONDS)
            break
        time.sleep(_POLL_SECONDS)
    return False
