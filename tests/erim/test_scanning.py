"""The search for sequences: in bytes, in files and in a process."""

import ctypes
import mmap
import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

PAGE, WRPKRU = 4096, b"\x0f\x01\xef"
SEQUENCE = re.compile(rb"\x0f(?=\x01\xef|\xae[\x28-\x2f\x68-\x6f\xa8-\xaf])")
PIECES = st.sampled_from([b"\x0f", b"\x01", b"\xef", b"\x0f\xae", b"\x0f\x01", b"\x90" * 61])
START = ".globl _start; _start: "
ALONE = ("-nostdlib", "-static")
GATE = "1: mov ${0}, %eax; wrpkru; cmp ${0}, %eax; jne 1b"
GUARD = "bt $9, %eax; jnc 1f; ud2; 1:"


@pytest.fixture(scope="module")
def find(prefix):
    function = ctypes.CDLL(prefix / "lib/liberim.so").erim_find
    function.argtypes, function.restype = [ctypes.c_char_p, *[ctypes.c_size_t] * 2], ctypes.c_size_t
    return function


@settings(max_examples=300, deadline=None)
@given(st.lists(PIECES | st.binary(max_size=3), max_size=40).map(b"".join))
def test_the_search_agrees_with_a_regular_expression(find, code):
    found, at = [], -1
    while (at := find(code, len(code), at + 1)) < len(code):
        found.append(at)
    assert found == [match.start() for match in SEQUENCE.finditer(code)]


def test_a_sequence_is_found_at_each_offset_and_not_when_cut(find):
    for at in range(400):
        code = bytes(at) + WRPKRU + bytes(400 - at)
        assert (find(code, len(code), 0), find(code, at + 2, 0)) == (at, at + 2)


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        (GATE.format("0x55a55554"), "a gate's exit"),
        (GATE.format("0x15a55554"), "a gate's entrance"),
        (GATE.format("0x05a55554"), "an unsafe wrpkru"),
        (GATE.format("0x55a55554").replace("jne", "je"), "an unsafe wrpkru"),
        (".fill 4085, 1, 0x90; " + GATE.format("0x55a55554"), "an unsafe wrpkru"),
        (f"xrstor 0x1234(%rax, %rbx); {GUARD}", "a guarded xrstor"),
        (f"xrstor (%rax); nop; {GUARD}", "an unsafe xrstor"),
        (".fill 4095, 1, 0x90; wrpkru", "an unsafe wrpkru"),
        ("wrpkru", "an unsafe wrpkru"),
    ],
)
def test_only_a_whole_guard_in_the_same_page_makes_it_safe(tool, link, code, kind):
    done = tool("scan", "--all", link(START + code, *ALONE))
    assert done.stdout.endswith(f": {kind}\n")
    assert (done.returncode, done.stdout.count("\n")) == ("unsafe" in kind, 1)


@pytest.mark.parametrize(("layout", "status"), [("separate-code", 0), ("noseparate-code", 1)])
def test_data_counts_if_it_shares_a_page_with_code(tool, link, layout, status):
    program = link(f"{START} ret; .data; wrpkru", *ALONE, f"-Wl,-z,{layout},-z,norelro")
    assert tool("scan", program).returncode == status


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda whole: b"", "not an ELF file"),
        (lambda whole: whole[:40], "ends inside its ELF header"),
        (lambda whole: whole[:100], "table of segments"),
        (lambda whole: whole[:PAGE], "ends before one of its segments"),
        (lambda whole: whole[:4] + b"\1" + whole[5:], "not for x86-64"),
        (lambda whole: whole[:16] + b"\1" + whole[17:], "link it first"),
    ],
)
def test_a_bad_file_is_named_and_the_others_are_still_scanned(tool, link, tmp_path, damage, words):
    program = link(f"{START} wrpkru", *ALONE)
    (tmp_path / "bad one").write_bytes(damage(program.read_bytes()))
    done = tool("scan", tmp_path / "bad one", program)
    assert (done.returncode, done.stdout.count("unsafe")) == (2, 1)
    assert re.search(f"bad one: .*{words}", done.stderr)


@pytest.mark.parametrize(
    ("code", "flags"),
    [("ret", (*ALONE, "-Wl,-z,execstack")), ("movabs $x, %rax", ("-shared", "-Wl,-z,notext"))],
)
def test_code_that_can_change_is_unsafe(tool, link, code, flags):
    done = tool("scan", link(START + code, *flags))
    assert (done.returncode, done.stdout.count("can change")) == (1, 1)


def test_a_process_is_scanned_across_seams_and_in_execute_only_memory(tool):
    libc = ctypes.CDLL(None)
    with mmap.mmap(-1, 5 * PAGE, flags=mmap.MAP_PRIVATE) as pages:
        start = ctypes.addressof(ctypes.c_char.from_buffer(pages))
        for at in (0, PAGE - 1, 2 * PAGE - 2, 4 * PAGE):
            pages[at : at + 3] = WRPKRU
        # The third page cannot run, and the last is ordinary memory.
        for page, rights in enumerate([mmap.PROT_EXEC, mmap.PROT_READ | mmap.PROT_EXEC, 0, 7]):
            assert libc.mprotect(ctypes.c_void_p(start + page * PAGE), PAGE, rights) == 0
        done = tool("scan", "--pid", os.getpid())
    if "Permission denied" in done.stderr:
        pytest.skip("this user may not read another process's memory")
    found = {
        int(a, 16) - start: kind for a, kind in re.findall(r"address (\w+): (.*)", done.stdout)
    }
    assert {at: kind for at, kind in found.items() if 0 <= at < 5 * PAGE} == {
        0: "an unsafe wrpkru",
        PAGE - 1: "an unsafe wrpkru",
        3 * PAGE: "executable memory that can change",
    }


def test_erim_s_own_files_are_clean(tool, prefix):
    # erim-cc is a script.
    programs = [path for path in prefix.glob("bin/*") if path.name != "erim-cc"]
    done = tool("scan", *programs, prefix / "libexec/erim/as", *prefix.glob("lib/*.so.0"))
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
