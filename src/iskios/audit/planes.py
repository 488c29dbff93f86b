"""Where a stack word's shadows lie: one in each plane, a stack's size apart."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

WORD, MOST_PLANES = 8, 5
_PAGE = 4096
# A shadow any nearer would lie on the stack itself.
_SMALLEST_STACK = 16384
_USUAL_OFFSETS = (20480, 36864)


class Slot(NamedTuple):
    plane: int
    # How far its stack word lies below the one with the function's return address.
    depth: int
    # Whether %rbp lies in the word above.
    keeps_rbp: bool = False


class Shadow(NamedTuple):
    # Bytes from a stack word to its shadow in plane 0.
    offset: int
    planes: int

    def distance(self, plane: int, word: int) -> int:
        return self.offset + plane * (self.offset - _PAGE) + WORD * word

    def split(self, distance: int) -> tuple[int, int]:
        """The plane of distance(%rsp), and how far its stack word lies above %rsp."""
        return divmod(distance - self.offset, self.offset - _PAGE)

    def why_no_slot(self, distance: int, depth: int | None) -> str | None:
        """`depth` is how far %rsp lies below the return address."""
        plane, height = self.split(distance)
        if not 0 <= plane < self.planes:
            return "the slot lies in no plane"
        if depth is None:
            return "%rsp is not known here"
        if height % WORD or depth % WORD:
            return "the slot is not a whole word"
        return "the slot lies above the function's frame" if height > depth else None

    def why_no_room_for_rbp(self, distance: int, depth: int | None) -> str | None:
        """%rbp takes the next word. Pushed arguments may lie between the two and %rsp."""
        if self.split(distance)[0] or self.why_no_slot(distance + WORD, depth):
            return "%rbp may go with it only in plane 0, and within the function's frame"
        return None

    def slot(self, distance: int, depth: int | None) -> Slot | None:
        """The slot at distance(%rsp), if it is the function's own."""
        if depth is None or self.why_no_slot(distance, depth):
            return None
        plane, height = self.split(distance)
        return Slot(plane, depth - height)


def infer(reloads: list[int], named: Collection[int], planes: int) -> Shadow | None:
    """The layout that best explains the reloads' distances, and the planes that routines name."""
    counts = Counter(distance for distance in reloads if distance >= _SMALLEST_STACK)
    if not counts and not named:
        return None

    def fit(shadow: Shadow) -> tuple[int, int, int]:
        used: Counter[int] = Counter()
        for distance, count in counts.items():
            plane, height = shadow.split(distance)
            if 0 <= plane < planes and height < _PAGE:
                used[plane] += count
        # Plane 1 of a small stack lies where plane 0 of a large one does.
        return used.total(), len(used.keys() & named), shadow.offset

    commonest = [distance - distance % _PAGE for distance, _ in counts.most_common(1)]
    return max((Shadow(offset, planes) for offset in (*_USUAL_OFFSETS, *commonest)), key=fit)
