"""The kernel's sequences.c, compiled for the host and called through host/fence.c."""

import ctypes
from pathlib import Path

from iskios import build_root, paths, tools

SOURCE = paths.data_root() / "kernel-src/files/arch/x86/pkk/sequences.c"
MAX_SITES = 4
_FLAGS = ["-O2", "-Wall", "-shared", "-fPIC", "-fno-strict-aliasing", "-I/host", "-I/kernel"]


class Disagreement(AssertionError):
    """The scanner broke one of its promises."""


class Scanner:
    def __init__(self, source, out_dir, flags=()):
        command = build_root.ensure().command(
            [
                build_root.COMPILER,
                *_FLAGS,
                *flags,
                "/host/fence.c",
                "/scanner.c",
                "-o",
                "/out/scanner.so",
            ],
            read={
                "/host": Path(__file__).with_name("host"),
                "/kernel": SOURCE.parent,
                "/scanner.c": source,
            },
            write={"/out": out_dir},
        )
        tools.output_of(command, what="compiling the scanner")
        self._library = library = ctypes.CDLL(str(out_dir / "scanner.so"))
        library.find_sites.restype = library.find_unguarded.restype = ctypes.c_long
        library.find_unguarded.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_size_t]
        assert library.put_up_fences() == 0
        self.reach = ctypes.c_size_t.in_dll(library, "reach").value

    def sites(self, page):
        """In order of offset, or None for an overflow."""
        after = (ctypes.c_uint16 * MAX_SITES)()
        count = _unless_faulted(self._library.find_sites(page, after))
        return None if count == MAX_SITES + 1 else sorted(after[i] for i in range(count))

    def first_unguarded(self, code, start, stop):
        return _unless_faulted(self._library.find_unguarded(code, start, stop))


def _unless_faulted(result):
    if result < 0:
        raise Disagreement("the scanner left its buffer")
    return result
