"""With its options off, the series leaves the generated code as it was."""

import re
import tempfile
from pathlib import Path

import pytest
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.relocation import RelocationSection

from iskios import build_root, cache, variants
from iskios.kernel import configuring, series, source
from iskios.kernel.objects import ObjectTree

# They use the inline code of the edited headers that no edited file uses.
USERS_OF_HEADERS = ("arch/x86/kernel/irq.o", "arch/x86/kernel/fpu/core.o", "mm/truncate.o")
# Not a part of the kernel proper, or not built without the options.
LEFT_OUT = ("tools/", "arch/x86/boot/", "arch/x86/kernel/vmlinux.lds", "arch/x86/kernel/cpu/mce/")
# The one driver that the series edits, and what it brings with it.
EDITED_DRIVERS = """
CONFIG_DRM=y
CONFIG_DRM_I915=y
CONFIG_INPUT=y
CONFIG_SERIO=y
# CONFIG_ACPI_TINY_POWER_BUTTON is not set
"""


def edited_objects():
    patches = "".join(patch.read_text() for patch in series.patches())
    stems = re.findall(r"^\+\+\+ b/(\S+)\.[cS]$", patches, re.MULTILINE)
    return sorted({f"{stem}.o" for stem in stems if not stem.startswith(LEFT_OUT)})


def code_of(path):
    """Each executable section's bytes, and what its relocations name."""
    with path.open("rb") as stream:
        elf = ELFFile(stream)
        symbols, code = elf.get_section_by_name(".symtab"), {}
        for section in elf.iter_sections():
            if section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR:
                code[section.name] = section.data()
            elif isinstance(section, RelocationSection) and (
                elf.get_section(section["sh_info"])["sh_flags"] & SH_FLAGS.SHF_EXECINSTR
            ):
                code[section.name] = [
                    (entry["r_offset"], symbols.get_symbol(entry["r_info_sym"]).name)
                    for entry in section.iter_relocations()
                ]
        return code


def compiled(variant, tree, scratch, names):
    scratch.mkdir()
    work = cache.Workspace(scratch)
    work.out.mkdir()
    objects = ObjectTree(build_root.ensure(), variant, tree, None, work)
    configuring.configure(objects)
    objects.make("building", *names)
    return {name: code_of(objects.folder / name) for name in names}


@pytest.mark.long
def test_every_edited_file_compiles_to_the_code_of_unpatched_linux(tmp_path):
    root, names = build_root.ensure(), [*edited_objects(), *USERS_OF_HEADERS]
    pristine, drivers = source.ensure(root), tmp_path / "drivers.config"
    drivers.write_text(EDITED_DRIVERS)
    own = variants.Additions(config=(drivers,))
    off = variants.find("vanilla-full").model_copy(update={"own": own})
    on = off.model_copy(update={"config": (*off.config, "pkk", "nosmep")})
    with tempfile.TemporaryDirectory(dir=cache.folder("work")) as folder:
        scratch = Path(folder)
        series.make_patched_tree(root, pristine, scratch / "linux", scratch / "log")
        before = compiled(off, pristine, scratch / "before", names)
        after = compiled(off, scratch / "linux", scratch / "after", names)
        [control] = compiled(on, scratch / "linux", scratch / "on", ["mm/memory.o"]).values()
    assert len(names) > 50 and control != before["mm/memory.o"]
    assert [name for name in names if before[name] != after[name]] == []
