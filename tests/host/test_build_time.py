"""Which builds give a fair CPU time. The stand-in for Linux compiles with the real ccache."""

import tarfile
from pathlib import Path

import pytest

from iskios import cache
from iskios.kernel import timing
from iskios.kernel.build import Kernel

# As Kbuild does, it repeats a probe, and compiles a file again for a second link.
COMPILING = """\
bzImage: objects
objects:
	echo compiled
	for turn in 1 2; do $(CC) -c -x c /dev/null -o $(O)/probe.o; done
	for turn in 1 2; do $(CC) -MD -c code.c -o $(O)/code.o; done
"""


@pytest.fixture(autouse=True)
def compiling_linux(fake_linux):
    makefile = fake_linux.source / "Makefile"
    makefile.write_text(makefile.read_text() + COMPILING)
    (fake_linux.source / "code.c").write_text("int one(void) { return 1; }\n")
    with tarfile.open(fake_linux.tarball, "w") as archive:
        archive.add(fake_linux.source, fake_linux.source.name, filter=_long_ago)


def _long_ago(member):
    member.mtime = 0  # ccache does not store what was compiled from a fresh file.
    return member


def build(iskios, *arguments):
    done = iskios("build", *arguments)
    assert done.status == 0, done.err
    return Kernel(Path(done.out.splitlines()[-1]))


def forget(kernel):
    cache.remove(kernel.folder)
    cache.remove(timing.entry(kernel.key).path)


def test_a_first_build_is_timed_and_one_that_ccache_served_is_not(iskios):
    first = build(iskios, "vanilla")
    assert timing.recorded(first.key) > 0
    forget(first)
    assert timing.recorded(build(iskios, "vanilla").key) is None


def test_timed_compiles_once_more_and_leaves_the_kernel_alone(iskios):
    forget(build(iskios, "vanilla"))
    served = build(iskios, "vanilla")
    made = served.bzimage.stat().st_mtime_ns
    assert build(iskios, "--timed", "vanilla") == served
    assert (timing.recorded(served.key) > 0, served.bzimage.stat().st_mtime_ns) == (True, made)
    again = iskios("build", "--timed", "vanilla")
    assert ("s of CPU time" in again.err, "done in" in again.err) == (True, False)


def test_a_build_that_went_on_after_a_stop_is_not_timed(iskios, project):
    with (project / "kernel-src/config/base.config").open("a") as fragment:
        fragment.write("CONFIG_FLAKY=y\n")
    assert iskios("build", "vanilla").status == 3
    assert timing.recorded(build(iskios, "vanilla").key) is None


def test_the_time_is_that_of_every_make_and_its_children(tmp_path):
    (tmp_path / ".ccache-log").write_text("# a.c\ncache_miss\ndirect_cache_miss\n")
    (tmp_path / ".make-times").write_text("0m0.25s 0m0.00s\n2m1.50s 0m3.00s\n" * 2)
    assert timing.fair_seconds(tmp_path) == 249.5
