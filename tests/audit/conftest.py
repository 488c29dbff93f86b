"""Small binaries that follow every rule, made with the build root's compiler."""

import subprocess
import tempfile
from pathlib import Path

import pytest

from iskios import build_root

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def toolchain(tmp_path_factory):
    """Runs a shell script in the build root beside `files`, and returns its file `out`."""
    root, base = build_root.ensure(), tmp_path_factory.mktemp("audit")

    def run(script, files, read=None):
        folder = Path(tempfile.mkdtemp(dir=base))
        for name, text in files.items():
            (folder / name).write_text(text)
        command = root.command(["sh", "-ec", script], read=read, write={"/w": folder}, cwd="/w")
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return folder / "out"

    return run


@pytest.fixture(scope="session")
def link():
    """The command that turns in.o into a kernel or into a module."""

    def command(form):
        options = {"kernel": "-Ttext=0xffffffff81000000 -e 0 --defsym=panic=stop", "module": "-r"}
        return f"ld.lld-22 {options[form]} in.o -o out"

    return command


@pytest.fixture(scope="session")
def assemble(toolchain, link):
    """Builds good.s and any `more`, after replacing each key of `changes` by its value."""

    def build(changes=None, form="kernel", more=()):
        source = ".set IS_MODULE, 1\n" if form == "module" else ""
        source += "".join((HERE / name).read_text() for name in ("good.s", *more))
        for old, new in (changes or {}).items():
            assert source.count(old) == 1, f"the source must hold {old!r} once"
            source = source.replace(old, new)
        return toolchain(f"{build_root.COMPILER} -c in.s; {link(form)}", {"in.s": source})

    return build


@pytest.fixture(scope="session")
def good_kernel(assemble):
    return assemble()


@pytest.fixture(scope="session")
def assemble_krx(toolchain):
    """Builds krx.s and a function for each of `bodies`. `layout` holds changes to krx.lds."""

    def build(bodies, form="kernel", layout=None):
        source = ".set IS_MODULE, 1\n" if form == "module" else ""
        source += (HERE / "krx.s").read_text()
        source += "".join(f"function {name}\n{body}\nret\n" for name, body in bodies.items())
        script = (HERE / "krx.lds").read_text()
        for old, new in (layout or {}).items():
            assert script.count(old) == 1, f"the script must hold {old!r} once"
            script = script.replace(old, new)
        options = {"kernel": "-T in.lds -e 0", "module": "-r"}[form]
        commands = f"{build_root.COMPILER} -c in.s; ld.lld-22 {options} in.o -o out"
        return toolchain(commands, {"in.s": source, "in.lds": script})

    return build
