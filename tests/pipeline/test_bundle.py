"""A bundle, used where there is no network, no cache, no Python and no bubblewrap."""

import shutil
import subprocess
from pathlib import Path

import pytest

SELECTION = ["--variants", "vanilla,pkk", "--suites", "bandwidth,size"]
RERUN = ["reproduce", *SELECTION, "--accel", "tcg", "--out"]


@pytest.fixture(scope="module")
def packed(iskios, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    original, bundle = folder / "first run", folder / "my bundle"
    assert iskios(*RERUN, original).returncode == 0
    done = iskios("bundle", bundle, *SELECTION, "--run", original)
    assert (done.returncode, done.stdout.strip()) == (0, str(bundle)), done.stderr
    yield bundle
    shutil.rmtree(folder)


def offline(bundle, *arguments, unpack=None):
    """Only the system's folders and the bundle's can be seen."""
    system = [name for name in ("/usr", "/etc", "/bin", "/lib", "/lib64") if Path(name).exists()]
    hidden = {
        path.resolve() for p in ("python3*", "bwrap", "git") for path in Path("/usr/bin").glob(p)
    }
    sandbox = [
        *("bwrap", "--unshare-net", "--clearenv", "--setenv", "PATH", "/usr/bin"),
        *(word for name in system for word in ("--ro-bind", name, name)),
        *(word for path in hidden for word in ("--ro-bind", "/dev/null", path)),
        *("--dev", "/dev", "--bind", "/proc", "/proc", "--tmpfs", "/tmp"),
        *("--setenv", "HOME", "/tmp", "--setenv", "ISKIOS_UNPACK", unpack or ""),
        *("--bind", bundle, "/a bundle", "--chdir", "/a bundle", "--cap-add", "ALL"),
    ]
    return subprocess.run([*sandbox, "./iskios", *arguments], capture_output=True, text=True)


@pytest.mark.long
def test_it_reruns_the_experiments_and_builds_nothing(packed):
    done = offline(packed, *RERUN, "rerun")
    assert done.returncode == 0, done.stderr
    sent = {path.name.removesuffix(".tar.gz") for path in packed.glob("archives/cache/entries/*")}
    assert {path.name for path in packed.glob("unpacked/cache/entries/*")} == sent
    assert "anew" not in done.stderr
    original = packed / "unpacked/results/first run/measurements.csv"
    assert (packed / "rerun/measurements.csv").read_bytes() == original.read_bytes()
    assert (packed / "rerun/report/index.html").is_file()
    assert (packed / "unpacked/source/kernel-src/patches/series").is_file()
    assert list(packed.glob("unpacked/cache/entries/root-*/tree/usr/src/linux-source-*.tar.xz"))


@pytest.mark.long
def test_a_damaged_archive_is_named_and_nothing_is_unpacked(packed):
    archive = packed / "archives/results/first run.tar.gz"
    whole = archive.read_bytes()
    archive.write_bytes(whole[:-1] + bytes([whole[-1] ^ 1]))
    try:
        done = offline(packed, "variants", unpack="second")
    finally:
        archive.write_bytes(whole)
    assert (done.returncode, "first run.tar.gz: FAILED" in done.stderr) == (3, True), done.stderr
    assert [path.name for path in (packed / "second").iterdir()] == ["lock"]


def test_it_overwrites_nothing_and_takes_only_runs(iskios, tmp_path):
    (tmp_path / "mine").write_text("kept")
    assert "exists already" in iskios("bundle", tmp_path).stderr
    assert "is not a run" in iskios("bundle", tmp_path / "new", "--run", tmp_path).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["mine"]
