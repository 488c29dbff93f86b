"""What the real Kconfig rules out."""

import subprocess
import tempfile
from pathlib import Path

import pytest

from iskios import build_root, cache, variants
from iskios.errors import UsageError
from iskios.kernel import config, configuring, kbuild, series, source, user_config
from iskios.kernel.objects import ObjectTree

# Without EXPERT, modify_ldt is on and rules out PKK.
WANTED = ("EXPERT", "X86_SGX", "X86_X2APIC", "CRYPTO", "CRYPTO_SHA256")
SGX = {f"CONFIG_{name}": "y" for name in WANTED}


@pytest.fixture
def scratch():
    """Beside the cached source, since the patched tree is made of hard links to it."""
    with tempfile.TemporaryDirectory(dir=cache.folder("work")) as folder:
        yield Path(folder)


def test_pkk_rules_out_sgx_whose_code_cannot_be_scanned(scratch):
    root, tree, objects = build_root.ensure(), scratch / "linux", scratch / "objects"
    series.make_patched_tree(root, source.ensure(root), tree, scratch / "log")
    objects.mkdir()

    def configured(*fragments):
        (objects / ".config").write_text(config.render(config.merge(fragments) | SGX))
        make = [
            "make",
            "O=/build",
            *kbuild.FLAGS,
            "KCONFIG_ALLCONFIG=/build/.config",
            "allnoconfig",
        ]
        mounts = {"read": {"/src": tree}, "write": {"/build": objects}}
        subprocess.run(root.command(make, **mounts, cwd="/src"), check=True)
        options = config.read(objects / ".config")
        return {name for name in ("PKK", "X86_SGX") if options.get(f"CONFIG_{name}") == "y"}

    assert configured("base") == {"X86_SGX"}
    assert configured("base", "pkk") == {"PKK"}


def test_linuxs_defconfig_takes_every_protection_and_no_fragment_costs_one(scratch, monkeypatch):
    root, tree, work = build_root.ensure(), scratch / "linux", cache.Workspace(scratch)
    series.make_patched_tree(root, source.ensure(root), tree, work.log)
    work.out.mkdir()
    objects = ObjectTree(root, variants.find("iskios"), tree, None, work)

    monkeypatch.setenv(user_config.VARIABLE, "x86_64_defconfig")
    configuring.configure(objects)
    options = config.read(objects.dot_config)
    for name in ("PKK_XOM", "PKK_SMEP", "PKK_SHADOW_STACK", "DRM_I915", "IA32_EMULATION"):
        assert options[f"CONFIG_{name}"] == "y"
    assert "CONFIG_HIBERNATION" in (work.out / "turned-off.txt").read_text().split()

    (fragment := scratch / "retpolines").write_text("CONFIG_MITIGATION_RETPOLINE=y\n")
    monkeypatch.setenv(user_config.VARIABLE, str(fragment))
    with pytest.raises(UsageError, match="through its setting of MITIGATION_RETPOLINE"):
        configuring.configure(objects)
