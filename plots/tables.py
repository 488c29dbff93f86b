# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Tables
#
# Writes `summary.csv`, `claims.json`, and each table as CSV, Markdown and LaTeX: the verdicts, the
# paper's Tables 1 to 5, further variants and suites, the tuning, the cost of the scan and the
# protection matrix.
#
# Set `ISKIOS_RUN_DIR`, or pass a run's folder to `open_for_notebook`. The files go to `draft/`,
# unless `ISKIOS_REPORT_DIR` names another folder.

# %%
from collections.abc import Iterable

from IPython.display import Markdown, display

from iskios import claims
from iskios.report import frames, markup, names
from iskios.report.run import open_for_notebook
from iskios.report.sheets import sheets

run, out_dir = open_for_notebook()


def save(name: str, pieces: Iterable[str]) -> None:
    with (out_dir / name).open("w", encoding="utf-8", errors="replace") as file:
        file.writelines(pieces)


# %% [markdown]
# ## The whole run, for programs

# %%
save(names.CLAIMS_FILE, [claims.as_json(run.verdicts)])
if run.all_comparisons:
    save(names.SUMMARY_FILE, frames.summary_csv(run.all_comparisons))

# %% [markdown]
# ## Each table, with the paper's figures beside ours

# %%
tables = sheets(run)
save(names.LATEX_WRAPPER, [markup.to_latex_document(tables)])
for stem, sheet in tables.items():
    save(f"{stem}.csv", sheet.csv())
    save(f"{stem}.tex", [sheet.latex])
    save(f"{stem}.md", [sheet.markdown])
    display(Markdown(sheet.markdown))  # type: ignore[no-untyped-call]
