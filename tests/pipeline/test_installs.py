"""`iskios reproduce` away from the checkout, in an awkward folder and an awkward locale."""

import os
import site
import subprocess
import sys

import pytest

from iskios import paths

LOCALE = "tr_TR.ISO-8859-9"


@pytest.fixture(scope="module")
def locale_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    define = ["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", folder / LOCALE]
    if subprocess.run(define).returncode:
        pytest.skip("the locales' sources are missing; see tests/packages.txt")
    return folder


def wheel(folder):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "-d", folder]
    subprocess.run(build, cwd=paths.data_root(), check=True)
    return next(folder.glob("*.whl"))


def git_url(_):
    if not (paths.data_root() / ".git").exists():
        pytest.skip("this is no checkout")
    return f"git+{paths.data_root().as_uri()}"


@pytest.mark.parametrize(
    ("package", "locale"), [(wheel, LOCALE), pytest.param(git_url, "POSIX", marks=pytest.mark.long)]
)
def test_an_installed_copy_reproduces(package, locale, locale_folder, tmp_path):
    home = tmp_path / "çalışma alanı, 100%"  # noqa: RUF001
    python = home / "my venv/bin/python"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", python.parents[1]], check=True)
    # This environment lends the dependencies. A folder named so does not bring its own .pth files.
    [packages] = home.glob("my venv/lib/*/site-packages")
    (packages / "lent.pth").write_text(site.getsitepackages()[0])
    install = ["install", "--no-deps", "--no-build-isolation", "--ignore-installed", "--no-index"]
    subprocess.run([python, "-m", "pip", *install, package(tmp_path)], check=True)

    environment = {**os.environ, "LC_ALL": locale, "LOCPATH": str(locale_folder)}
    environment["PATH"] = f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}"  # noqa: PTH120
    arguments = [
        "--variants",
        "vanilla,pkk",
        "--suites",
        "size",
        "--accel",
        "tcg",
        "--out",
        "ölçüm",
    ]
    done = subprocess.run(
        [python.with_name("iskios"), "reproduce", *arguments],
        cwd=home,
        env=environment,
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr
    assert b",pkk," in (home / "ölçüm/measurements.csv").read_bytes()
    assert (home / "ölçüm/report/index.html").is_file()
    assert '"commit": null' in (home / "ölçüm/raw/localhost/host.json").read_text()
    assert sorted(path.name for path in tmp_path.iterdir() if path.is_dir()) == [home.name]


def test_a_path_that_is_not_utf8_is_named(iskios, tmp_path):
    done = iskios("reproduce", "--suites", "size", "--out", tmp_path / os.fsdecode(b"m\xfcller"))
    assert (done.returncode, r"m\xfcller', which is not UTF-8" in done.stderr) == (2, True)
