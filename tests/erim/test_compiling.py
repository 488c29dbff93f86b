"""erim-cc, around this host's compiler."""

import subprocess

import pytest

SOURCE = r"""
#include <stdio.h>
int total;
int main(int argc, char **argv) {
    total = 0xef010f;
    printf("%x\n", (argc ^ 0x28ae0f) + *(volatile int *)&total);
}
"""
OUTPUT = "117af1d\n"


@pytest.fixture
def compile_(prefix, tmp_path):
    (tmp_path / "a b.c").write_text(SOURCE)

    def run(*words):
        command = [prefix / "bin/erim-cc", *words]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run


@pytest.mark.parametrize("flags", ["-O0", "-O2 -g", "-O2 -pipe -fPIC", "-O2 -static"])
def test_the_program_scans_clean_and_does_the_same(compile_, tool, tmp_path, flags):
    subprocess.run(["cc", *flags.split(), "a b.c", "-o", "plain"], cwd=tmp_path, check=True)
    assert compile_("cc", *flags.split(), "a b.c", "-o", "the program").returncode == 0
    for name, status in (("plain", 1), ("the program", 0)):
        assert tool("scan", tmp_path / name).returncode == status
        assert subprocess.check_output([tmp_path / name], text=True) == OUTPUT


def test_an_object_is_clean_before_any_link(compile_, tool, tmp_path):
    assert compile_("cc", "-O2", "-fno-asynchronous-unwind-tables", "-c", "a b.c").returncode == 0
    subprocess.run(["cc", "a b.o"], cwd=tmp_path, check=True)
    assert tool("scan", tmp_path / "a.out").returncode == 0


def test_what_is_left_is_named_and_fails_the_build(compile_, tmp_path):
    (tmp_path / "table.c").write_text('__asm__(".text; .long 0xef010f");')
    done = compile_("cc", "a b.c", "table.c")
    assert (done.returncode, (tmp_path / "a.out").exists()) == (1, False)
    assert "offset 0x" in done.stderr


def test_the_compilers_error_comes_through(compile_, tmp_path):
    (tmp_path / "bad.c").write_text('__asm__("no_such_instruction");')
    done = compile_("cc", "-c", "bad.c")
    assert done.returncode
    assert "no_such_instruction" in done.stderr


@pytest.mark.parametrize("words", ["-v", "-### table.c", "-x c-header table.c -o table.gch"])
def test_no_file_is_lost_when_nothing_is_linked(compile_, tmp_path, words):
    (tmp_path / "a.out").write_text("mine")
    (tmp_path / "table.c").write_text("int table;")
    assert compile_("cc", *words.split()).returncode == 0
    assert (tmp_path / "a.out").read_text() == "mine"
    assert (tmp_path / "table.gch").exists() == ("gch" in words)
