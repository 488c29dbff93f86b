"""The rule `layout`: kR^X's code lies above its data, beyond a gap that no checked read crosses."""

from collections.abc import Iterator, Mapping, Sequence

from iskios.audit.binary import Binary, Extent
from iskios.audit.policy import Policy
from iskios.audit.program import Program
from iskios.audit.verdicts import Placement, Verdicts

LIMIT, END_OF_DATA = "krx_limit", "_krx_edata"
GAP = 1 << 20
KEYS = ".krx_keys"
# The tables that are as secret as the code, and the name in the symbols of each one's bounds.
SECRET_TABLES = {"__ex_table": "__ex_table", "__jump_table": "__jump_table", KEYS: "krx_keys"}
_UNMAPPED_TOP = 2**64 - (16 << 20)
_PAGE = 4096
# The low byte is the INT3 that a failed check jumps to.
_LIMIT_IN_PAGE = 0xFCC


def why_no_limit(binary: Binary) -> str | None:
    """A module imports its limit, so only a kernel can lack one."""
    if binary.base is None:
        return None
    for name in (LIMIT, END_OF_DATA):
        if name not in binary.marks:
            return f"there is no symbol {name}, so this kernel lacks the layout of kR^X"
    limit, end = binary.marks[LIMIT], binary.marks[END_OF_DATA]
    if limit % _PAGE != _LIMIT_IN_PAGE or end != limit - _LIMIT_IN_PAGE + _PAGE:
        return f"{LIMIT} must lie at {_LIMIT_IN_PAGE:#x} in the page that {END_OF_DATA} ends"
    return None


def freed_addresses(marks: Mapping[str, int]) -> range:
    """What a kernel gives up after boot."""
    return _between(marks, "__init_begin", "__init_end")


def table_addresses(marks: Mapping[str, int], table: str) -> range:
    return _between(marks, f"__start_{SECRET_TABLES[table]}", f"__stop_{SECRET_TABLES[table]}")


def _between(marks: Mapping[str, int], start: str, stop: str) -> range:
    return range(marks[start], marks[stop]) if start in marks and stop in marks else range(0)


def layout(program: Program, policy: Policy) -> Verdicts:
    binary = program.binary
    if binary.base is None:
        return
    problem = why_no_limit(binary)
    yield Placement(LIMIT, binary.marks.get(LIMIT, 0), problem)
    if not problem:
        yield from placements(binary.extents, binary.marks)


def placements(extents: Sequence[Extent], marks: Mapping[str, int]) -> Iterator[Placement]:
    end_of_data, freed = marks[END_OF_DATA], freed_addresses(marks)
    for name, start, end, is_code in extents:
        is_freed = start in freed and end - 1 in freed
        if name in SECRET_TABLES or (is_code and not is_freed):
            yield Placement(name, start, _why_exposed(start, end, end_of_data))
        else:
            problem = f"it must be readable, but ends above {END_OF_DATA}"
            yield Placement(name, start, problem if end > end_of_data else None)
    # A linker script can merge a table into a section of another name.
    for name in SECRET_TABLES:
        table = table_addresses(marks, name)
        if table and (name, table.start) not in (extent[:2] for extent in extents):
            yield Placement(name, table.start, _why_exposed(table.start, table.stop, end_of_data))


def _why_exposed(start: int, end: int, end_of_data: int) -> str | None:
    if start < end_of_data + GAP:
        return f"it must be unreadable, but does not lie 1 MiB above {END_OF_DATA}"
    if end > _UNMAPPED_TOP:
        return "it reaches into the top 16 MiB, which a read just below zero can reach"
    return None
