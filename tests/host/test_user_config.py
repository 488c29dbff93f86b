"""How --config reads a file. tests/pipeline/test_kconfig.py tries the real Kconfig."""

from pathlib import Path

import pytest

from iskios.kernel import user_config

pytestmark = pytest.mark.usefixtures("fake_linux")
HEADER = "#\n# Automatically generated file; DO NOT EDIT.\n#\n"


@pytest.fixture
def build(iskios, tmp_path, monkeypatch):
    monkeypatch.setenv(user_config.VARIABLE, "")

    def run(text, *variants, encoding="utf-8"):
        (path := tmp_path / "my own.config").write_bytes(text.encode(encoding))
        return iskios("build", *variants, "--config", path)

    return run


def options_of(done):
    assert done.status == 0, done.err
    return Path(done.out.splitlines()[-1], ".config").read_text().splitlines()


def test_a_fragment_adds_to_the_variant_which_is_iskios_unless_named(build):
    options = options_of(build("CONFIG_MINE=y\n# CONFIG_SYSVIPC is not set\n"))
    assert {"CONFIG_MINE=y", "CONFIG_SMP=y", "CONFIG_PKK_SHADOW_STACK=y"} <= set(options)
    assert "CONFIG_SYSVIPC=y" not in options


def test_a_whole_file_replaces_the_base_and_the_variant_decides_the_protections(build):
    text = HEADER + "CONFIG_X86_64=y\nCONFIG_KEXEC=y\nCONFIG_PKK_SHADOW_STACK=y\n"
    done = build(text, "pkk")
    options = set(options_of(done))
    assert {"CONFIG_X86_64=y", "CONFIG_PKK=y", "# CONFIG_KEXEC is not set"} <= options
    assert not {"CONFIG_SMP=y", "CONFIG_PKK_SHADOW_STACK=y"} & options
    assert "excludes them: KEXEC." in done.err
    assert Path(done.out.strip(), "turned-off.txt").read_text() == "CONFIG_KEXEC\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_how_it_was_saved_makes_no_other_build(build, encoding):
    plain = build("CONFIG_MINE=y\n")
    assert build("# Größe\r\nCONFIG_MINE=y \r\n", encoding=encoding).out == plain.out
    assert build("CONFIG_OTHER=y\n").out != plain.out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# CONFIG_PKK_XOM is not set\n", "sets CONFIG_PKK_XOM, which the variant iskios decides"),
        ("CONFIG_IMPOSSIBLE=y\n", "Kconfig did not keep IMPOSSIBLE"),
        ("CONFIG_A=y\nSMP=y\n", "my own.config:2: 'SMP=y' is not a setting"),
        ("# Nothing\n", "sets no option"),
        (HEADER + "CONFIG_ARM64=y\n", "is not a configuration for x86-64"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(build, text, cause):
    done = build(text)
    assert (done.status, done.out) == (2, "")
    assert cause in done.err


@pytest.mark.parametrize("name", ["absent.config", "absent_defconfig"])
def test_a_missing_file_is_named(iskios, build, name):
    done = iskios("build", "--config", name)
    assert (done.status, name in done.err) == (2, True)
