"""Each kernel's memory per thread and build time as a table."""

import pandas as pd

from iskios.measure.footprints import Footprint
from iskios.report import clocks
from iskios.report.tables import Column, Table

TITLE = "Memory per thread and build time"
NOT_MEASURED = "not measured"
ON_BUILD_TIME = "Clock: build CPU time (user and system time of the build on its host)"


def lay_out(footprints: list[Footprint]) -> Table:
    def kib(label: str, sizes: list[int]) -> Column:
        return Column("KiB per thread", label, [f"{size / 1024:g}" for size in sizes])

    several_hosts = len({each.host for each in footprints}) > 1
    kernels = [f"{f.variant} on {f.host}" if several_hosts else f.variant for f in footprints]
    seconds = [each.build_cpu_seconds for each in footprints]
    columns = [
        Column("", "Kernel", kernels),
        kib("stack", [each.stack_bytes for each in footprints]),
        kib("shadow", [each.shadow_bytes for each in footprints]),
        kib("both", [each.thread_bytes for each in footprints]),
        Column("build", "CPU seconds", [f"{s:,.0f}" if s else NOT_MEASURED for s in seconds]),
    ]
    remarks = ["Guard pages take addresses but no memory, and are not counted."]
    if not all(seconds):
        remarks.append(
            "A build is not measured if ccache served any of it, if it was resumed, or if another "
            "host or an earlier release made it."
        )
    described = f"{clocks.describe('static')}; {ON_BUILD_TIME}"
    return Table(TITLE, TITLE, described, columns, 0, remarks)


def frame(footprints: list[Footprint]) -> pd.DataFrame:
    return pd.DataFrame(each.model_dump() for each in footprints)
