"""The size of a kernel's code and of its threads' stacks."""

from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from iskios.errors import HostError
from iskios.kernel import config
from iskios.kernel.build import Kernel

BENCHMARKS = ("text", "functions")
# The linker script sets these THREAD_SIZE apart.
_FIRST_STACK = ("__start_init_stack", "__end_init_stack")


def code_sizes(vmlinux: Path) -> dict[str, int]:
    with vmlinux.open("rb") as stream:
        elf = ELFFile(stream)
        text, symbols = elf.get_section_by_name(".text"), elf.get_section_by_name(".symtab")
        if text is None or not isinstance(symbols, SymbolTableSection):
            raise HostError(f"{vmlinux} has no .text section or no symbols")
        # A set, because aliases share their bytes.
        functions = {
            (symbol["st_value"], symbol["st_size"])
            for symbol in symbols.iter_symbols()
            if symbol["st_info"]["type"] == "STT_FUNC"
        }
        return {"text": text["sh_size"], "functions": sum(size for _, size in functions)}


def thread_sizes(vmlinux: Path, dot_config: Path) -> dict[str, int]:
    """A thread's stack and its shadows. Empty if the kernel does not show its stack's bounds."""
    with vmlinux.open("rb") as stream:
        symbols = ELFFile(stream).get_section_by_name(".symtab")
        if not isinstance(symbols, SymbolTableSection):
            return {}
        start, end = map(symbols.get_symbol_by_name, _FIRST_STACK)
    if not (start and end):
        return {}
    stack, options = end[0]["st_value"] - start[0]["st_value"], config.read(dot_config)
    has_shadow = options.get("CONFIG_PKK_SHADOW_STACK") == "y"
    planes = int(options.get("CONFIG_PKK_SHADOW_PLANES", 1)) if has_shadow else 0
    return {"stack_bytes": stack, "shadow_bytes": planes * stack}


def of_kernel(kernel: Kernel) -> dict[str, int]:
    return code_sizes(kernel.vmlinux) | thread_sizes(kernel.vmlinux, kernel.config)
