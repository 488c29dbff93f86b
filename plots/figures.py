# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Figures
#
# Draws the paper's Figures 1a, 1b, 2a, 2b, 3 and 4, then further variants and suites and ERIM's,
# on each clock, as PDF and PNG. `iskios.report.bars` gives the heights and the notes.
#
# Set `ISKIOS_RUN_DIR`, or pass a run's folder to `open_for_notebook`. The files go to `draft/`,
# unless `ISKIOS_REPORT_DIR` names another folder.

# %%
import io
import textwrap
from pathlib import Path

import matplotlib as mpl
import matplotlib.style
import PIL.Image
from IPython.display import Image, display
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font
from matplotlib.patches import Patch

from iskios.report import bars, names, views
from iskios.report.bars import Chart, Panel
from iskios.report.erim.charts import DRAWINGS
from iskios.report.run import open_for_notebook

run, out_dir = open_for_notebook()

# %% [markdown]
# ## Style
#
# Starting from matplotlib's defaults keeps a user's `matplotlibrc` out of the result. A figure is
# as wide as the two columns of a paper, so its type is printed at the size given here.

# %%
# The first matches the Times of a paper, and embeds four times as fast as the fallback.
FONTS = ["STIXGeneral", "DejaVu Sans"]
matplotlib.style.use("default")
mpl.rcParams.update(
    {
        "font.family": FONTS,
        "font.size": 8,
        "text.parse_math": False,  # A "$" in a name is a dollar sign.
        "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.linewidth": 0.6,
        "figure.dpi": 200,
    }
)

# Blue, yellow and orange stay apart under colour blindness. In grey, so does their lightness:
# 74, 38, 95, 57 and 14 of 100.
COLOURS = ["#7fbde9", "#1f5c99", "#fdf3b8", "#d66b0d", "#2b2030"]
GROUP_WIDTH = 0.82
MOST_GROUPS_SIDE_BY_SIDE = 7
# In inches.
WIDTH, LEFT, PANEL_HEIGHT, PANEL_GAP, LINE = 7.1, 0.6, 1.45, 0.3, 0.14
GLYPHS = {code for name in FONTS for code in get_font(findfont(name)).get_charmap()}


def drawable(text: str) -> str:
    """Give the code of a character that the font lacks, rather than an empty box."""
    return "".join(c if c == "\n" or ord(c) in GLYPHS else f"[U+{ord(c):04X}]" for c in text)


def short(name: str, most: int = 32) -> str:
    return names.shortened(drawable(name), most)


# %% [markdown]
# ## Drawing
#
# Our panel and the paper's share their scale.


# %%
def draw_bars(axes: Axes, panel: Panel) -> None:
    width = GROUP_WIDTH / max(len(panel.bars), 2)
    for index, column in enumerate(panel.bars.values()):
        offset = (index + 0.5 - len(panel.bars) / 2) * width
        outlines, whiskers = [], []
        for group, bar in enumerate(column):
            x = group + offset
            if bar.height is not None:
                left, right = x - width / 2, x + width / 2
                outlines.append([(left, 0), (left, bar.height), (right, bar.height), (right, 0)])
            if bar.error:
                whiskers.append((x, *bar.error))
            if bar.mark:
                axes.text(x, bar.height or 0, bar.mark, ha="center", va="bottom", size=7)
        # One collection draws many times faster than a patch for each bar.
        axes.add_collection(PolyCollection(outlines, fc=COLOURS[index], ec="black", lw=0.3))
        if whiskers:
            draw_whiskers(axes, whiskers, cap=min(width / 2, len(column) / 100))


def draw_whiskers(axes: Axes, whiskers: list[tuple[float, float, float]], cap: float) -> None:
    x, low, high = zip(*whiskers, strict=True)
    axes.vlines(x, low, high, color="white", linewidth=1.1)  # Keeps them visible on dark bars.
    axes.vlines(x, low, high, color="black", linewidth=0.5)
    left, right = [each - cap / 2 for each in x], [each + cap / 2 for each in x]
    axes.hlines(low + high, left * 2, right * 2, color="black", linewidth=0.5)


def draw_axes(axes: Axes, chart: Chart, title: str, *, is_narrow: bool) -> None:
    groups = len(chart.labels)
    axes.set_xlim(-0.55, groups - 0.5)
    axes.axvspan(groups - 1.5, groups - 0.5, color="#ececec", linewidth=0, zorder=0)
    axes.axhline(1, color="black", linewidth=0.5, linestyle=(0, (4, 2)), zorder=0.9)
    axes.grid(axis="y", color="#dddddd", linewidth=0.4)
    axes.locator_params(axis="y", nbins=6)
    axes.yaxis.set_major_formatter("{x:g}")  # A shared factor would overlap the title.
    axes.set_xticks([])
    axes.set_title(textwrap.fill(title, 62 if is_narrow else 120), loc="left", size=8, y=1, pad=4)


def label_groups(axes: Axes, chart: Chart) -> None:
    labels = [short(label) for label in chart.labels]
    axes.set_xticks(range(len(labels)), labels, rotation=45, ha="right", rotation_mode="anchor")
    axes.get_xticklabels()[-1].set_fontweight("bold")


def extent(chart: Chart) -> tuple[float, float]:
    drawn = (bar for panel in chart.panels for column in panel.bars.values() for bar in column)
    ends = [0, 1, *(y for bar in drawn for y in (bar.height or 0, *(bar.error or ())))]
    return 1.08 * min(ends), 1.08 * max(ends)


def draw_panels(figure: Figure, chart: Chart) -> None:
    """Side by side where the groups are few, else ours above the paper's."""
    count = len(chart.panels)
    is_narrow = count > 1 and len(chart.labels) <= MOST_GROUPS_SIDE_BY_SIDE
    width = (WIDTH - LEFT - PANEL_GAP) / 2 if is_narrow else WIDTH - LEFT
    for index, panel in enumerate(chart.panels):
        left = LEFT + is_narrow * index * (width + PANEL_GAP)
        top = 0 if is_narrow else -index * (PANEL_HEIGHT + PANEL_GAP)
        axes = figure.add_axes((left, top - PANEL_HEIGHT, width, PANEL_HEIGHT))
        axes.set_ylim(*extent(chart))
        draw_axes(axes, chart, panel.title, is_narrow=is_narrow)
        draw_bars(axes, panel)
        if is_narrow or index == count - 1:
            label_groups(axes, chart)
        if is_narrow and index:
            axes.tick_params(labelleft=False)
        else:
            axes.set_ylabel(drawable(chart.quantity))


def draw(chart: Chart) -> Figure:
    """The figure is one inch square, so that positions are in inches. Saving fits it to them."""
    figure = Figure(figsize=(1, 1))
    FigureCanvasAgg(figure)
    draw_panels(figure, chart)
    panels = figure.get_tightbbox()

    labels = [short(label) for label in chart.legend]
    patches = [Patch(fc=colour, ec="black", lw=0.3) for colour in COLOURS[: len(labels)]]
    legend = figure.legend(
        patches,
        labels,
        loc="lower left",
        bbox_to_anchor=(LEFT, panels.y1 + LINE / 2),
        ncols=len(labels) if sum(map(len, labels)) <= 80 else 2,
        frameon=False,
        borderpad=0,
        borderaxespad=0,
        handlelength=1.4,
        columnspacing=1.4,
    )
    top = legend.get_window_extent().y1 / figure.dpi + LINE / 2
    figure.text(LEFT, top, short(chart.title, 90), size=9, weight="bold", va="bottom")
    lines = [line for note in chart.notes for line in textwrap.wrap(short(note, 600), 165)]
    figure.text(0.05, panels.y0 - LINE / 2, "\n".join(lines), size=7, va="top", color="#333333")
    return figure


# %% [markdown]
# ## Saving
#
# Without dates and version strings, the same measurements give the same bytes. A palette makes
# the PNG, which the page embeds, a third of its size.


# %%
def save(figure: Figure, stem: Path) -> None:
    box = figure.get_tightbbox().padded(0.04)
    undated = dict.fromkeys(["CreationDate", "Creator", "Producer"])
    figure.savefig(f"{stem}.pdf", bbox_inches=box, metadata=undated)
    bitmap = io.BytesIO()
    figure.savefig(bitmap, format="png", bbox_inches=box, pil_kwargs={"compress_level": 0})
    colours = PIL.Image.open(bitmap).convert("RGB")
    colours.quantize(48, PIL.Image.Quantize.MAXCOVERAGE).save(f"{stem}.png")


charts = {view.stem("figure"): bars.chart(view) for view in views.of_figures(run.comparisons)}
charts |= {name: bars.chart(view) for name, view in run.earlier.views("figure").items()}
charts |= {name: chart for each in DRAWINGS for name, _, chart in each.charts(run.erim)}
for name, chart in charts.items():
    stem = out_dir / name
    save(draw(chart), stem)
    display(Image(f"{stem}.png", width=720))  # type: ignore[no-untyped-call]
