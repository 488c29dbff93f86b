"""erim-run, on Debian's own kernel and as an ordinary user."""

from pathlib import Path

import pytest

HERE = Path(__file__).parents[2] / "experiments/erim/probes"
NUMBER = """.text; .globl number; .type number, @function
number: .cfi_startproc; mov $0xef010f, %eax; ret; .cfi_endproc; .fill 16, 1, 0xcc"""
# In no function, so that it cannot be rewritten, and in a page of its own.
STRAY = """.text; .globl stray; .p2align 12
stray: mov $42, %eax; ret; wrpkru; .p2align 12
.section .note.GNU-stack, ""
"""
KILLED, SEGV, ALARM = "status 137", "status 139", "status 142"

REFUSED = {
    "call_probes": {
        **dict.fromkeys(
            ("proc_mem", "proc_mem_by_link", "proc_mem_in_child", "proc_mem_in_other_thread"),
            "EACCES",
        ),
        **dict.fromkeys(("proc_mem_after_exec", "write_at_exit"), "fails"),
        **dict.fromkeys(("ring", "call_of_i386", "call_of_x32", "restartable_sequences"), "ENOSYS"),
        **dict.fromkeys(
            (
                *("vm_read", "vm_write", "trace", "change_key", "free_key", "allocate_key"),
                *("unmap", "discard", "map_over", "move", "include_in_dumps", "allow_dumps"),
                *("handle_faults", "own_filter", "own_segment"),
                *("untraced_child", "child_with_same_files", "hide_from_tracer"),
            ),
            "EPERM",
        ),
    },
    "code_probes": {
        **dict.fromkeys(
            (
                *("with_wrpkru", "with_xrstor", "execute_only", "at_offset_zero", "writable_code"),
                *("seam_forwards", "seam_backwards", "own_entrance", "beside_wrpkru"),
                *("file_with_wrpkru", "shared_code", "shared_made_code"),
            ),
            "EACCES",
        ),
        **dict.fromkeys(
            (
                *("move_code", "discard_trusted_code", "unprotect_constants"),
                *("attach_code", "read_implies_exec", "replace_guarded_code"),
            ),
            "EPERM",
        ),
        **dict.fromkeys(
            ("change_file_under_code", "library_has_wrpkru", "libc_has_bare_wrpkru"), "fails"
        ),
    },
    "signal_probes": {
        "handler_sees_registers": "fails",
        "handler_of_fault_inside": SEGV,
    },
}
ALLOWED = {
    "call_probes": ["ordinary_work", "forbid_dumps", "exec_in_thread"],
    "code_probes": [
        *("clean_code", "clean_execute_only", "clean_file", "library_runs"),
        "threads_run_new_code",
    ],
    "signal_probes": [
        *("held_signal_comes_without_a_call", "timer_among_gates", "handler_of_fault_outside"),
        *("stop_and_continue", "second_signal_after_held_one"),
    ],
}
ON_DEMAND = "erim-run --on-demand"
RESERVING = "erim-run --reserve 0:socket,bind"
# What a command prints or, if it fails, its status and a part of its error.
OUTCOMES = {
    **{
        command: (outcome, "")
        for program, probes in REFUSED.items()
        for probe, refusal in probes.items()
        for command, outcome in (
            (f"erim-run {program} {probe} lock", refusal),
            (f"{program} {probe}", "works"),
        )
    },
    **{
        f"erim-run {program} {probe} lock": ("works", "")
        for program, probes in ALLOWED.items()
        for probe in probes
    },
    "erim-run signal_probes frame_in_domain lock": (KILLED, "a signal's stack lies in a domain"),
    "signal_probes frame_in_domain": ("status 7", ""),
    "erim-run signal_probes return_with_other_rights lock": (KILLED, "from a signal into a domain"),
    "signal_probes return_with_other_rights": ("works", ""),
    "erim-run call_probes lock_beside_thread": ("EBUSY", ""),
    f"{ON_DEMAND} with_stray stray_page_runs lock": (SEGV, "an unsafe wrpkru"),
    "with_stray stray_page_runs": ("works", ""),
    "erim-run signal_probes fatal_signal_inside lock": (ALARM, ""),
    f"{ON_DEMAND} code_probes beside_wrpkru lock": ("works", ""),
    f"{ON_DEMAND} code_probes clean_file lock": ("works", ""),
    f"{ON_DEMAND} code_probes threads_run_new_code lock": ("works", ""),
    f"{ON_DEMAND} code_probes with_wrpkru lock": (SEGV, "an unsafe wrpkru"),
    f"{ON_DEMAND} code_probes code_made_data_again lock": (SEGV, ""),
    f"{ON_DEMAND} with_stray clean_code lock": ("works", ""),
    "erim-run with_stray clean_code lock": ("status 1", "/work/with_stray: offset 0x"),
    f"{RESERVING} call_probes socket_inside lock": ("works", ""),
    f"{RESERVING} call_probes socket_outside lock": ("EPERM", ""),
    f"{RESERVING} call_probes socket_in_new_program lock": ("EPERM", ""),
    "erim-run call_probes socket_outside lock": ("works", ""),
    "erim-run call_probes socket_in_new_program lock": ("works", ""),
    "erim-run call_probes lock_again lock": ("EALREADY", ""),
    "call_probes ordinary_work lock": ("status 1", "start it with erim-run"),
    "erim-run not_movable clean_code lock": ("status 1", "link with -pie"),
    "erim-run with_code_on_stack clean_code lock": ("status 1", "memory that can change"),
    "erim-run sh -c 'echo one two | tr o O; exit 9'": ("One twO status 9", ""),
    "erim-run erim-run true": ("status 3", "cannot trace the program"),
    "erim-run missing": ("status 127", "missing: No such file"),
}


@pytest.fixture(scope="module")
def seen(in_guest, compile_with, link, prefix, tmp_path_factory):
    folder = tmp_path_factory.mktemp("supervision")
    (folder / "stray.s").write_text(STRAY)
    builds = {
        **{program: (program,) for program in REFUSED},
        "with_stray": ("code_probes", folder / "stray.s"),
        "not_movable": ("code_probes", "-no-pie"),
        "with_code_on_stack": ("code_probes", "-Wl,-z,execstack"),
    }
    files = [
        compile_with("erim", HERE / f"{source}.c", folder / name, *flags)
        for name, (source, *flags) in builds.items()
    ]
    library = link(NUMBER, "-shared").rename(folder / "libnumber.so")
    script = "".join(
        f"timeout 200 chroot --userspec=65534:65534 --skip-chdir / {command} 2>/tmp/errors"
        ' || echo "status $?"; echo @; cat /tmp/errors; echo @@\n'
        for command in OUTCOMES
    )
    result = in_guest("debian", script, [*files, library, prefix / "lib/liberim.so.0"])
    parts = [part.split("@\n") for part in result.stdout.split("@@\n")[:-1]]
    return dict(zip(OUTCOMES, parts, strict=True))


@pytest.mark.parametrize("command", OUTCOMES)
def test_the_outcome(seen, command):
    (output, errors), (expected, message) = seen[command], OUTCOMES[command]
    assert " ".join(output.split()) == expected, errors
    assert message in errors


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ((), "usage: erim-run"),
        (("--reserve", "socket", "true"), "start with a domain from 0 to 5"),
        (("--reserve", "6:socket", "true"), "start with a domain from 0 to 5"),
        (("--reserve", "0:socket,sokcet", "true"), "no system call 'sokcet'"),
        (("--reserve", "0:", "true"), "no system call ''"),
    ],
)
def test_bad_usage_is_explained(tool, words, message):
    done = tool("run", *words)
    assert done.returncode == 2
    assert message in done.stderr
