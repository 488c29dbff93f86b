"""A rewritten program scans clean, and does what it did."""

import re
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

HARNESS = Path(__file__).with_name("harness.c")
REGISTERS = ("rax", "rbx", "rcx", "rdx", "rsi", "rdi")
OPERATIONS = ("add", "sub", "adc", "sbb", "and", "or", "xor", "cmp", "test", "mov")
MAGIC = "0xef010f"
# Of the flags that every instruction here defines or leaves: carry and overflow.
FRAME = """.text; .globl subject; subject: .cfi_startproc
push %rbx; {load}; movq $77, -8(%rsp); xor %r8d, %r8d
{body}
setc state+48(%rip); seto state+49(%rip); {store}
mov -8(%rsp), %rax; mov %rax, state+56(%rip); mov %r8, state+64(%rip)
pop %rbx; ret; .cfi_endproc
.data; pointer: .quad helper
.text; helper: .cfi_startproc; lea 5(%r8), %r8; ret; .cfi_endproc
"""
LIBRARIES = Path("/usr/lib/x86_64-linux-gnu")


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.fixture(scope="module")
def program(link, tmp_path_factory):
    harness = tmp_path_factory.mktemp("harness") / "harness.o"
    output_of("cc", "-c", HARNESS, "-o", harness)

    def build(body, *flags):
        places = [(name, f"state+{8 * index}(%rip)") for index, name in enumerate(REGISTERS)]
        load = "; ".join(f"mov {place}, %{name}" for name, place in places)
        store = "; ".join(f"mov %{name}, {place}" for name, place in places)
        # As from a compiler, each instruction has a line.
        source = FRAME.format(load=load, body=body, store=store).replace("; ", "\n")
        return link(source, harness, *flags)

    return build


@pytest.fixture(scope="module")
def rewritten(tool, program):
    """Demands the same behaviour from a clean copy, and gives the rules that made it."""

    def rewrite(body):
        before = program(body)
        after, original = before.with_name("after"), before.read_bytes()
        assert tool("scan", before).returncode == 1
        done = tool("rewrite", before, after)
        assert done.returncode == 0, done.stdout
        assert tool("scan", after).returncode == 0
        assert output_of(after) == output_of(before)
        assert before.read_bytes() == original
        return set(map(int, re.findall(r"rule (\d)", done.stdout)))

    return rewrite


def at_memory(register, distance, instruction):
    """Points a register so far below the array, and gives it a fixed value again."""
    aim = f"lea memory(%rip), %r9; movabs ${-distance}, %{register}"
    aim += f"; lea (%r9, %{register}), %{register}"
    return f"{aim}; {instruction}; mov $1, %{register}"


@pytest.fixture(scope="module")
def assembled(tool, program, prefix):
    """Demands the same from the compiler's side, where nothing is rewritten after the link."""

    def assemble(body):
        before, after = program(body), program(body, f"-B{prefix}/libexec/erim/")
        assert (tool("scan", before).returncode, tool("scan", after).returncode) == (1, 0)
        assert output_of(after) == output_of(before)

    return assemble


BY_MODRM = "orl $0xef01, (%rdi)"
CASES = {
    "a free register for ModRM": (at_memory("rdi", 0, f"{BY_MODRM}; mov $3, %eax"), {2}),
    "a saved register for ModRM": (at_memory("rdi", 0, BY_MODRM), {3}),
    "a displacement": (at_memory("rsi", 0xEF010F, f"adc {MAGIC}(%rsi), %ecx"), {4}),
    "one from the stack pointer": (f"lea {MAGIC}(%rsp), %rax; sub %rsp, %rax; cmp %rbx, %rcx", {4}),
    "a call through memory": (
        f"lea pointer-{MAGIC}(%rip), %rax; call *{MAGIC}(%rax); mov $1, %eax; movq $1, -8(%rsp)",
        {4},
    ),
    "an address from %rip": (
        f"lea {MAGIC}(%rip), %rax; lea 1f(%rip), %rbx; 1: sub %rbx, %rax; mov $1, %ebx",
        {5},
    ),
    "a jump": ("jz 1f; .cfi_endproc; .fill 0x2cae0f, 1, 0xcc; .cfi_startproc; 1:", {5}),
    "one with a prefix": (
        "bnd jz 1f; .cfi_endproc; .fill 0x2cae0f; .cfi_startproc; 1: inc %ecx",
        {5},
    ),
    "one patch after another": (
        f"xor %eax, %eax; xor %edx, %edx; lea 2f(%rip), %rsi; cmp ${MAGIC}, %rcx; xrstor (%rsi)\n"
        "mov $1, %esi; .pushsection .data; .p2align 6; 2: .fill 1024; .popsection",
        {1, 6},
    ),
    "an immediate": (f"cmp ${MAGIC}, %rsi", {6}),
    "a wide one": ("movabs $0x28ae0f0000ef010f, %rdx", {6}),
    "a pushed one": (f"push ${MAGIC}; pop %rbx", {6}),
    "a factor": (f"imul ${MAGIC}, %rdx, %rdx", {6}),
    "both": (at_memory("rsi", 0xEF010F, f"sbbq ${MAGIC}, {MAGIC}(%rsi)"), {4, 6}),
    "a sum whose flags are dead": (f"add ${MAGIC}, %ebx; cmp %rax, %rcx", {7}),
    "a sum whose flags are live": (f"add ${MAGIC}, %edx; adc %rax, %rcx", {6}),
    "a mask": (f"and ${MAGIC}, %rdx", {7}),
    "two short instructions": (
        "xchg %rbx, %rbp; rol $15, %eax; add %ebp, %edi; xchg %rbx, %rbp",
        set(),
    ),
    "a real xrstor": (
        "xor %eax, %eax; xor %edx, %edx; lea 2f(%rip), %rsi; stc; xrstor (%rsi); mov $1, %esi\n"
        ".pushsection .data; .p2align 6; 2: .fill 1024; .popsection",
        {1},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_each_rule(rewritten, name):
    body, rules = CASES[name]
    assert rewritten(body) == rules


# Its distance is a bare number, which no NOP changes.
@pytest.mark.parametrize("name", [name for name in CASES if name != "an address from %rip"])
def test_each_rule_at_compile_time(assembled, name):
    assembled(CASES[name][0])


@pytest.mark.parametrize("target", ["memory+8", "8 + memory", "(memory + 8)", "pointer"])
def test_an_immediate_beside_a_symbol_at_compile_time(assembled, target):
    assembled(f"movl ${MAGIC}, {target}(%rip); mov {target}(%rip), %ebx")


@pytest.mark.parametrize(
    "body",
    [
        f".macro twice n; add $\\n, %ebx; inc %ecx; .endm; twice {MAGIC}",
        f".irp n, 1, 2, {MAGIC}; add $\\n, %ebx; .endr",
        f"lock; addl ${MAGIC}, memory(%rip)",
        f"1: mov $2f - 1b + {MAGIC} - 5, %ebx; 2:",
    ],
)
def test_what_is_no_single_literal_instruction_is_left_to_the_link(program, prefix, body):
    before, after = program(body), program(body, f"-B{prefix}/libexec/erim/")
    assert output_of(after) == output_of(before)


@st.composite
def instructions(draw):
    sequence = draw(st.sampled_from([0xEF010F, 0x28AE0F, 0x6CAE0F, 0xAFAE0F]))
    other = draw(st.integers(0, 0x7F))
    number = draw(st.sampled_from([sequence | other << 24, sequence << 8 | other]))
    number -= number >> 31 << 32
    name, base = draw(st.permutations(REGISTERS))[:2]
    size = draw(st.sampled_from("lq"))
    register = f"%{name}" if size == "q" else f"%e{name[1:]}"
    operation = draw(st.sampled_from(OPERATIONS)) + size
    place = f"{number}(%{base})"
    return draw(
        st.sampled_from(
            [
                f"{operation} ${number}, {register}",
                f"imul ${number}, {register}, {register}",
                f"lea {place}, {register}",
                at_memory(base, number, f"{operation} {register}, {place}"),
                at_memory(base, number, f"{operation} ${number}, {place}"),
                at_memory(base, 0, f"{operation} ${number}, 8(%{base})"),
            ]
        )
    )


@settings(max_examples=40, deadline=None)
@given(st.lists(instructions(), min_size=1, max_size=12))
def test_any_run_of_instructions(rewritten, body):
    rewritten("\n".join(body))


@settings(max_examples=25, deadline=None)
@given(st.lists(instructions(), min_size=1, max_size=12))
def test_any_run_of_instructions_at_compile_time(assembled, body):
    assembled("\n".join(body))


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ('.pushsection .text.table, "ax"; .long 0xef010f; .popsection', "may be data"),
        ("lea 2f(%rip), %r9; jmp 3f; 1: wrpkru; 2: nop; 3:", "no jump can safely take its place"),
        ("jmp 3f; jz 1f; jc 2f; 1: wrpkru; 2: nop; 3:", "no jump can safely take its place"),
    ],
)
def test_what_cannot_be_rewritten_is_reported_and_left(tool, program, body, reason):
    before = program(f"{body}\ncmp ${MAGIC}, %eax")
    after = before.with_name("after")
    done = tool("rewrite", before, after)
    [offset] = re.findall(rf"offset (\w+),.*{reason}", done.stdout)
    assert done.returncode == 1
    assert re.findall(r"offset (\w+),", tool("scan", after).stdout) == [offset]
    assert output_of(after) == output_of(before)


def test_a_constant_among_the_code_is_left(tool, program):
    before = program("mov 1f(%rip), %eax; jmp 2f; 1: .byte 0x0f, 0x01, 0xef, 0x00, 0xc0; 2:")
    done = tool("rewrite", before, before.with_name("after"))
    assert (done.returncode, before.with_name("after").read_bytes()) == (1, before.read_bytes())
    assert "read as data" in done.stdout


def test_the_input_is_never_the_output(tool, program):
    before = program(f"cmp ${MAGIC}, %eax")
    original = before.read_bytes()
    before.with_name("link").symlink_to(before)
    done = tool("rewrite", before, before.with_name("link"))
    assert (done.returncode, before.read_bytes()) == (2, original)
    assert "is the input" in done.stderr


def test_a_program_runs_on_a_rewritten_loader_and_c_library(tool, prefix, tmp_path):
    loader = "ld-linux-x86-64.so.2"
    for name in (loader, "libc.so.6"):
        assert tool("scan", LIBRARIES / name).returncode == 1
        assert tool("rewrite", LIBRARIES / name, tmp_path / name).returncode == 0
        assert tool("scan", tmp_path / name).returncode == 0
    # Its first call of each function goes through the loader's xrstor.
    command = [tmp_path / loader, "--library-path", tmp_path, "/usr/bin/printf", "%.2f", "1.5"]
    assert output_of("env", "LC_ALL=C", *command) == "1.50"
