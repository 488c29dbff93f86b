"""The compiler passes, with the build root's clang."""

import re
import subprocess
from pathlib import Path

import pytest

from iskios import build_root, lab
from iskios.erim import builds

USES = Path(__file__).with_name("pointer_uses.c").read_text()
NAMES = re.findall(r'check\("(.+?)"', USES)
TRUSTED = r"""
#include <erim.h>
#include <erim/trusted.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
struct pair { double half; long all[3]; };
#define WORD (*(volatile long *)erim_root(0))
ERIM_TRUSTED(ERIM_SECRET_0) void add(long more) { WORD += more; }
ERIM_TRUSTED(ERIM_SECRET_0) struct pair twice(struct pair given) {
    add(given.all[2]);
    add(given.all[2]);
    return (struct pair){WORD / 2.0, {WORD}};
}
static void on_fault(int signal, siginfo_t *info, void *context) {
    _exit(write(1, "key\n", info->si_code == SEGV_PKUERR ? 4 : 0) < 0);
}
int main(void) {
    erim_create(ERIM_SECRET_0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, 0);
    struct pair result = twice((struct pair){0, {0, 0, 21}});
    dprintf(1, "%.0f %ld %d ", result.half, result.all[0], erim_current());
    return WORD;
}
"""
OUT_OF_BOUNDS = r"""
#include <stdio.h>
static int one(void) { return 1; }
struct { int (*table[2])(void); } first = {{one, one}};
int main(int argc, char **argv) {
    puts(first.table[argc] ? "loaded" : "null");
}
"""
PLUGIN = "-fpass-plugin=/passes/lib/erim-passes.so"
SETUPS = {
    "cps-debug": ("erim-cps", "-O0", "-g"),
    "cps": ("erim-cps", "-O2"),
    "cpi": ("erim-cpi", "-O2"),
    "cpi-fortified": ("erim-cpi", "-O2", "-g", "-D_FORTIFY_SOURCE=2"),
}


@pytest.fixture(scope="module")
def clang(tmp_path_factory):
    folder = tmp_path_factory.mktemp("passes")

    def run(source, name, *words):
        (folder / "in.c").write_text(source)
        command = build_root.ensure().command(
            [*words, "-o", name],
            read={"/passes": builds.passes(), "/experiments": builds.experiments()},
            write={"/work": folder},
            cwd="/work",
        )
        done = subprocess.run(command, capture_output=True, text=True)
        return done.stderr if done.returncode else folder / name

    return run


def plain(clang, source, *flags):
    words = ("clang-22", "-I/passes/include", *flags, "in.c", "/passes/lib/liberim.a")
    return clang(source, f"trusted{flags[0]}", *words)


def protected(clang, source, name, *words):
    return clang(source, name, "sh", "/experiments/with-safe-pointers.sh", "erim", *words, "in.c")


@pytest.fixture(scope="module")
def printed(clang):
    files = [protected(clang, USES, name, *words) for name, words in SETUPS.items()]
    files += [
        protected(clang, OUT_OF_BOUNDS, f"bounds-{each}", f"erim-{each}") for each in ("cps", "cpi")
    ]
    files += [plain(clang, TRUSTED, level, PLUGIN) for level in ("-O0", "-O2")]
    assert all(isinstance(file, Path) for file in files), files
    commands = [*(file.name for file in files), "bounds-cps x", "bounds-cpi x"]
    script = "".join(f'echo $(./{each} || echo "status $?")\n' for each in commands)
    lines = lab.run("vanilla", script, files=files).stdout.splitlines()
    return dict(zip(commands, lines, strict=True))


@pytest.mark.parametrize("setup", SETUPS)
def test_correct_programs_keep_working(printed, setup):
    assert printed[setup] == " ".join(NAMES)
    assert len(NAMES) == 16


def test_cpi_stops_an_index_beyond_a_table_and_cps_does_not(printed):
    assert printed["bounds-cps"] == printed["bounds-cpi"] == "loaded"
    assert printed["bounds-cps x"] in ("loaded", "null")
    assert printed["bounds-cpi x"] == "status 132"


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_only_a_marked_function_reaches_its_domain(printed, level):
    assert printed[f"trusted{level}"] == "21 42 -1 key"


def test_a_program_does_not_link_without_the_pass(clang):
    assert "erim_needs_fpass_plugin" in plain(clang, TRUSTED, "-O1")


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("ERIM_TRUSTED(1) void other(void) { add(1); }", "add is called from another domain"),
        (
            "void via(void) { add(1); } ERIM_TRUSTED(0) void other(void) { via(); }",
            "other reaches add through via",
        ),
        ("ERIM_TRUSTED(6) void other(void) {}", "other names no domain"),
        ("ERIM_TRUSTED(0) void other(int n, ...) {}", "other is variadic"),
    ],
)
def test_what_cannot_have_a_gate_is_explained(clang, more, message):
    assert message in plain(clang, TRUSTED + more, "-O1", PLUGIN)


@pytest.mark.parametrize(
    ("source", "flag", "message"),
    [(USES, "-fno-strict-aliasing", "needs clang's type tags"), (TRUSTED, "-O2", "file's gates")],
    ids=["no tags", "gates"],
)
def test_what_cannot_have_safe_pointers_is_explained(clang, source, flag, message):
    assert message in protected(clang, source, "refused", "erim-cpi", flag)
