import pytest

from iskios.errors import HostError, UsageError
from iskios.guest.programs import compile_program
from iskios.kernel import config
from iskios.measure.size import code_sizes, thread_sizes

# Ten bytes of function under two names, and six of padding.
CODE = r"""
__asm__(".text; .globl _start; _start: alias: .skip 10; .skip 6;"
        ".type _start, @function; .size _start, 10; .type alias, @function; .size alias, 10");
"""
STACK = '__asm__(".data; __start_init_stack: .skip 12288; __end_init_stack:");'


def test_function_sizes_leave_out_padding_and_aliases(tmp_path):
    (tmp_path / "code.c").write_text(CODE)
    program = compile_program(tmp_path / "code.c", ["-nostdlib", "-static"])
    assert code_sizes(program) == {"text": 16, "functions": 10}


def test_a_later_fragment_overrides_an_earlier_one():
    assert config.merge(["ss"])["CONFIG_PKK_SHADOW_SWO"] == "n"
    assert config.merge(["ss", "swo"])["CONFIG_PKK_SHADOW_SWO"] == "y"


def test_an_option_that_turns_itself_on_is_caught(tmp_path):
    (tmp_path / ".config").write_text("CONFIG_X86_KERNEL_IBT=y\n")
    with pytest.raises(HostError, match="CONFIG_X86_KERNEL_IBT is y, not n"):
        config.assert_applied(config.merge(["base"]), tmp_path / ".config")


def test_a_line_that_is_no_setting_is_not_passed_over(tmp_path):
    (tmp_path / "x.config").write_text("CONFIG_A=y\nCONFIG_B y\n")
    with pytest.raises(UsageError, match=r"x\.config:2"):
        config.read(tmp_path / "x.config")


def test_odd_spaces_do_not_turn_a_setting_into_a_comment(tmp_path):
    (tmp_path / "x.config").write_text("#CONFIG_A\N{NO-BREAK SPACE}is  not set\r\n")
    assert config.read(tmp_path / "x.config") == {"CONFIG_A": "n"}


@pytest.mark.parametrize(
    ("options", "planes"),
    [
        ("", 0),
        ("# CONFIG_PKK_SHADOW_STACK is not set\nCONFIG_PKK_SHADOW_PLANES=1\n", 0),
        ("CONFIG_PKK_SHADOW_STACK=y\n", 1),
        ("CONFIG_PKK_SHADOW_STACK=y\nCONFIG_PKK_SHADOW_PLANES=4\n", 4),
    ],
)
def test_a_thread_has_the_binarys_stack_and_the_configs_planes(tmp_path, options, planes):
    (tmp_path / "stack.c").write_text(CODE + STACK)
    (tmp_path / ".config").write_text(options)
    program = compile_program(tmp_path / "stack.c", ["-nostdlib", "-static"])
    sizes = thread_sizes(program, tmp_path / ".config")
    assert sizes == {"stack_bytes": 12288, "shadow_bytes": planes * 12288}


def test_a_stack_that_the_binary_does_not_show_is_not_guessed(tmp_path):
    (tmp_path / "code.c").write_text(CODE)
    program = compile_program(tmp_path / "code.c", ["-nostdlib", "-static"])
    assert thread_sizes(program, tmp_path / ".config") == {}
