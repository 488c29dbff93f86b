"""A finished library and program, with gates from LD_PRELOAD."""

import pytest

LIBRARY = r"""
#include <stdlib.h>
#include <string.h>
int length(const char *kept) { return strlen(kept); }
char *keep(const char *text) {
    char *kept = realloc(strcat(calloc(1, 8), text), 5000);
    return length(kept) ? kept : NULL;
}
void forget(char *kept) { free(kept); }
"""
PROGRAM = r"""
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
int length(const char *kept);
char *keep(const char *text);
void forget(char *kept);
static void on_fault(int signal, siginfo_t *info, void *context) {
    _exit(write(1, "key\n", info->si_code == SEGV_PKUERR ? 4 : 0) < 0);
}
int main(void) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, 0);
    forget(keep("other"));
    char *kept = keep("sesame");
    dprintf(1, "%d ", length(kept));
    printf("%c\n", *kept);
}
"""
WRAPPER = """
#define ERIM_PRELOAD_DOMAIN ERIM_SECRET_1
#include <erim/preload.h>
ERIM_WRAP(int, length, (const char *kept), (kept))
ERIM_WRAP(char *, keep, (const char *text), (text))
ERIM_WRAP(void, forget, (char *kept), (kept))
"""
SCRIPT = """program
erim-run env LD_PRELOAD=wrapper.so program
LD_PRELOAD=unlocked.so program
LD_PRELOAD=wrapper.so program 2>&1
LD_PRELOAD=unlocked.so /bin/true 2>&1
"""


@pytest.fixture(scope="module")
def lines(in_guest, compile_with, prefix, tmp_path_factory):
    folder = tmp_path_factory.mktemp("preloading")

    def build(name, text, *flags):
        (folder / "source.c").write_text(text)
        return compile_with("erim", folder / "source.c", folder / name, *flags)

    shared = ("-shared", "-fPIC", "-Wl,-z,now")
    files = [
        build("libkeep.so", LIBRARY, *shared),
        build("program", PROGRAM, f"-L{folder}", "-lkeep"),
        build("wrapper.so", WRAPPER, *shared),
        build("unlocked.so", WRAPPER, *shared, "-DERIM_PRELOAD_UNLOCKED"),
        prefix / "lib/liberim.so.0",
    ]
    return in_guest("debian", SCRIPT, files).stdout.splitlines()


def test_the_librarys_heap_is_out_of_the_programs_reach(lines):
    control, locked, unlocked = lines[:3]
    assert (control, locked, unlocked) == ("6 s", "6 key", "6 key")


def test_a_missing_tracer_or_function_is_named(lines):
    assert lines[3].endswith("start it with erim-run")
    assert "no library of this program has" in lines[4]
