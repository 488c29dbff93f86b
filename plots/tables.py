# %% [markdown]
# # Tables
#
# Writes `summary.csv` and, for each suite and clock, one table as CSV, Markdown and LaTeX.
# Latency is the paper's Table 4, bandwidth its Table 5 and code size its Table 3.
# The cost of the scan and the protection matrix follow, where the run has them.
# `iskios report` sets the three variables below; `docs/report.md` shows how to set them by hand.

# %%
import os
from pathlib import Path

from iskios.checks import results
from iskios.report import frames, markup, names, protection, scan, tables
from iskios.report.results import load_comparisons

run_dir = Path(os.environ["ISKIOS_RUN_DIR"])
comparisons = load_comparisons(run_dir, os.environ["ISKIOS_BASELINE"])
report_dir = Path(os.environ["ISKIOS_REPORT_DIR"])


def save(stem: str, **text_by_suffix: str) -> None:
    for suffix, text in text_by_suffix.items():
        (report_dir / f"{stem}.{suffix}").write_text(text, encoding="utf-8")


# %% [markdown]
# ## Means, overheads and geomeans of the whole run

# %%
geomeans = None
if comparisons:
    summary = frames.summary_frame(comparisons)
    save("summary", csv=frames.to_csv(summary))
    geomeans = summary.query("benchmark == 'geomean'").pivot(
        index="variant", columns=["suite", "clock"], values="overhead_percent"
    )
geomeans  # noqa: B018 (the cell's output)

# %% [markdown]
# ## Each table, with the paper's figures beside ours

# %%
for comparison in comparisons:
    table = tables.lay_out(comparison)
    save(
        names.table_stem(comparison),
        csv=frames.to_csv(frames.table_frame(comparison)),
        md=markup.to_markdown(table),
        tex=markup.to_latex(table),
    )

# %% [markdown]
# ## What the scan of user code costs

# %%
if costs := scan.scan_costs(comparisons):
    table = scan.lay_out_costs(costs)
    save(
        names.SCAN_COST_STEM,
        csv=frames.to_csv(scan.cost_frame(costs)),
        md=markup.to_markdown(table),
        tex=markup.to_latex(table),
    )

# %% [markdown]
# ## The protection matrix

# %%
if checks := results.of_run(run_dir):
    save(
        names.CHECKS_STEM,
        csv=frames.to_csv(protection.matrix_frame(checks)),
        md=protection.to_markdown(checks),
        tex=protection.to_latex(checks),
    )
