"""The two kinds of x86 that guests run, by Debian's names."""

from typing import Literal

Arch = Literal["amd64", "i386"]

_ON_I386 = {"x86_64-linux-gnu": "i386-linux-gnu", "x86-64-linux-gnu": "i686-linux-gnu"}


def name_on(arch: Arch, name: str) -> str:
    """What Debian calls a file or a package there, given its name on amd64."""
    if arch == "i386":
        for wide, narrow in _ON_I386.items():
            name = name.replace(wide, narrow)
    return name
