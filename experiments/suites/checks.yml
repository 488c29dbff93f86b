# The protection checks of experiments/checks/, once on each variant. Their
# results go to checks.json, not to measurements.csv.
kind: checks
