"""The cycle model: instructions, with each wrpkru counted as 26.

LMBench reads the time before and after each loop, and the emulator's counter logs its
totals at every such reading. That gives the counts of exactly what LMBench timed,
without the benchmark's start, set-up or calibration.
"""

import math
from functools import lru_cache
from itertools import pairwise

from iskios.guest.machine import NS_PER_INSTRUCTION
from iskios.measure.counts import EXTRA_CYCLES_PER_WRPKRU, Counts, events
from iskios.measure.row import NoFigure
from iskios.measure.suites import Benchmark

INSTRUCTIONS_PER_US = 1000 / NS_PER_INSTRUCTION
# LMBench takes the first loop that lasts for this share of ENOUGH.
_ACCEPTED_SHARE = 0.95
_AGREEMENT = 0.02


# Each benchmark of a suite asks about the same log.
@lru_cache(maxsize=1)
def intervals_by_row(log: str) -> list[list[Counts]]:
    """For each pair of marks, the counts between one reading of the time and the next."""
    sections: list[list[Counts]] = [[]]
    for event, totals in events(log):
        if event == "mark":
            sections.append([])
        else:
            sections[-1].append(totals)
    return [
        [end.since(start) for start, end in pairwise(readings)] for readings in sections[1:-1:2]
    ]


def loop_weights(
    benchmark: Benchmark, intervals: list[Counts], enough_us: int, reported_instructions: float
) -> dict[int, float]:
    """By its index, what to multiply an interval's counts by for its part of one operation."""
    shortest = _ACCEPTED_SHARE * enough_us * INSTRUCTIONS_PER_US
    timed = [index for index, each in enumerate(intervals) if each.instructions > shortest]
    if not timed:
        raise NoFigure("the counter saw no timed loop")
    if not benchmark.loops:
        # Earlier ones were warm-up, or too short for a benchmark that asks for more than ENOUGH.
        return {timed[-1]: reported_instructions / intervals[timed[-1]].instructions}

    if len(timed) != len(benchmark.loops) or not all(intervals[i].syscalls for i in timed):
        raise NoFigure(f"the counter saw {len(timed)} timed loops, not those of {benchmark.loops}")
    weights = {
        index: syscalls_per_pass / (intervals[index].syscalls * benchmark.operations_per_pass)
        for index, syscalls_per_pass in zip(timed, benchmark.loops, strict=True)
    }
    instructions = sum(intervals[i].instructions * weight for i, weight in weights.items())
    if not math.isclose(instructions, reported_instructions, rel_tol=_AGREEMENT):
        raise NoFigure(
            f"the counter saw {instructions:.1f} instructions an operation, "
            f"but LMBench timed {reported_instructions:.1f}"
        )
    return weights


def cycles_per_instruction(
    benchmark: Benchmark, intervals: list[Counts], enough_us: int, reported_instructions: float
) -> float:
    weights = loop_weights(benchmark, intervals, enough_us, reported_instructions)
    instructions = sum(intervals[i].instructions * weight for i, weight in weights.items())
    wrpkru = sum(intervals[i].wrpkru * weight for i, weight in weights.items())
    return 1 + EXTRA_CYCLES_PER_WRPKRU * wrpkru / instructions
