"""The compiler's wrapper that shares bitcode between kR^X's variants."""

import re
import subprocess

import pytest

from iskios import build_root
from iskios.kernel.objects import two_steps_script

FLAGS = "-Wp,-MMD,.f.d -O2 -include include/generated/autoconf.h -c"


@pytest.fixture
def compile_with(tmp_path):
    """Demands the same object from two steps as from one, and gives the cache's hits so far."""
    (tmp_path / "include/generated").mkdir(parents=True)

    def run(config, source):
        (tmp_path / "include/generated/autoconf.h").write_text(config)
        (tmp_path / "f.c").write_text(source)
        script = (
            "touch -d 2021-01-01 f.c include/generated/*;"
            f"{build_root.COMPILER} {FLAGS} -o one.o f.c;"
            f"bash /two-steps {build_root.COMPILER} {FLAGS} -o two.o f.c; ccache --print-stats"
        )
        command = build_root.ensure().command(
            ["sh", "-ec", script],
            read={"/two-steps": two_steps_script()},
            write={"/w": tmp_path},
            env={
                "CCACHE_DIR": "/w/ccache",
                "CCACHE_DEPEND": "1",
                "CCACHE_SLOPPINESS": "include_file_ctime",
            },
            cwd="/w",
        )
        stats = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        assert (tmp_path / "two.o").read_bytes() == (tmp_path / "one.o").read_bytes()
        return int(re.search(r"direct_cache_hit\t(\d+)", stats)[1])

    return run


def config(seed, hz=250):
    return f"#define CONFIG_KRX_SEED {seed}\n#define CONFIG_HZ {hz}\n"


def test_only_an_option_of_the_passes_shares_bitcode(compile_with):
    source = "int f(int x) { return x * CONFIG_HZ; }"
    assert compile_with(config(1), source) == 0
    assert compile_with(config(2), source) == 1
    assert compile_with(config(2, hz=100), source) == 1


def test_a_file_that_names_such_an_option_gets_its_own_value(compile_with):
    for seed in (1, 2):
        compile_with(config(seed), "int f(void) { return CONFIG_KRX_SEED; }")
