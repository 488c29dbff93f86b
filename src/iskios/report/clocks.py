"""The clocks that a measurement can be on, and how the report describes them."""

from typing import Literal

from iskios.measure.counts import EXTRA_CYCLES_PER_WRPKRU

Clock = Literal["wall", "model", "instructions", "imported", "wall-emulated", "static"]

# Starts the host of an imported row whose file named a clock of ours.
IMPORTED_HOST = "imported:"

# Where a suite has several clocks, the first of these is its headline.
DESCRIPTIONS: dict[Clock, str] = {
    "wall": "time on hardware, under KVM",
    "model": "cycles modelled under emulation, not hardware time",
    "instructions": "instructions counted under emulation, not hardware time",
    "imported": "measured elsewhere, by means unknown to this report",
    "wall-emulated": "the emulator's own time, which says nothing about hardware",
    "static": "read from the kernel binary",
}

MODEL_LIMITS = (
    "These kernels ran on an emulated CPU. The model clock counts one cycle for each instruction "
    f"and {EXTRA_CYCLES_PER_WRPKRU} more for each wrpkru. It sees no cache, no branch predictor "
    "and no cost of the mode switch itself, so it can rank the variants but cannot confirm a "
    "percentage of the paper. Only the wall clock, on a CPU with protection keys, can."
)


def describe(clock: Clock) -> str:
    """The line that stands on every table and figure."""
    return f"Clock: {clock} ({DESCRIPTIONS[clock]})"


MODEL_LIMITS_WITH_PTI = (
    "The model counts a switch of page tables, and a read of a debug register, as one instruction "
    "each. So it shows only a small part of what page table isolation and a hidden shadow stack "
    "cost on hardware."
)

MODEL_LIMITS_WITH_KRX = (
    "The model counts pushfq, popfq, bndcu and each jump between shuffled blocks as one cycle, and "
    "charges nothing for a mispredicted return or for scattered code. On hardware these differ "
    "widely, so the model may misjudge kR^X's variants against each other and against IskiOS."
)
