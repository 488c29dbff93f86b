"""Relinks a kernel until no address in it spells wrpkru or xrstor.

Ring 3 can run kernel code from any byte, and no guard follows such a chance encoding. Moving the
object that holds one changes its displacements, and padding changes the absolute addresses of data.
The linker's own shuffle will not do: it also undoes the sorting of the table of exported symbols,
and then no module loads.
"""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from iskios import progress
from iskios.variants import Variant

# Most links are clean.
MAX_LAYOUTS = 12
# The boot loader jumps to the first byte.
_ENTRY = "startup_64"


def unguarded_encodings(variant: Variant, vmlinux: Path) -> set[tuple[str, int]]:
    """Their places, as symbol and offset."""
    # Imported here, so that a cached build does not wait for NumPy.
    from iskios.audit import audit_kernel

    report = audit_kernel(variant, vmlinux, rules=["wrpkru", "xrstor"])
    return {(finding.symbol, finding.offset) for finding in report.findings}


def remove_chance_encodings(variant: Variant, vmlinux: Path, relink: Callable[..., None]) -> None:
    """`relink` gets variables for make."""
    relinks_outlived: Counter[tuple[str, int]] = Counter()
    moved: list[str] = []
    pages = 0
    for attempt in range(1, MAX_LAYOUTS + 1):
        found = unguarded_encodings(variant, vmlinux)
        new = sorted({place[0] for place in found if not relinks_outlived[place]})
        fixed_in_place = sorted({place[0] for place in found if relinks_outlived[place] == 1})
        # One that outlives both remedies is in the code itself, and the audit will refuse it.
        if not (new or fixed_in_place):
            return
        symbols = ", ".join(new + fixed_in_place)
        progress.say(f"Linking again, to remove a chance encoding from {symbols}")
        relinks_outlived = Counter({place: relinks_outlived[place] + 1 for place in found})
        moved, pages = new + moved, pages + bool(fixed_in_place)
        # Kbuild notices only a change of name.
        order = vmlinux.with_name(f"layout-{attempt}")
        order.write_text("".join(f"{name}\n" for name in dict.fromkeys([_ENTRY, *moved])))
        relink(f"PKK_LAYOUT={order.name}", f"PKK_PADDING={pages or ''}")
