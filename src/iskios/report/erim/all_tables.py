"""Every table of ERIM that a run can fill."""

from collections.abc import Iterator

import pandas as pd

from iskios.report.erim import survey_tables, tables, targets
from iskios.report.erim.results import Results
from iskios.report.tables import Table


def by_stem(found: Results) -> Iterator[tuple[str, Table]]:
    if of_targets := targets.lay_out(found):
        yield targets.ANCHOR, of_targets
    if survey := found.counts.survey:
        yield survey_tables.RULES_ANCHOR, survey_tables.lay_out_rules(survey)
        yield survey_tables.SURVEY_ANCHOR, survey_tables.lay_out_survey(survey)
    yield from tables.measured(found)


def frame(table: Table) -> pd.DataFrame:
    """The cells as printed. summary.csv and erim.json have the plain numbers."""
    headings = [f"{column.group} {column.label}".strip() for column in table.columns]
    return pd.DataFrame(table.rows, columns=headings)
