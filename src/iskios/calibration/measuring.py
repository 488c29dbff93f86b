"""Runs every layout, and gathers the results."""

from iskios import progress
from iskios.calibration import programs, results, settings
from iskios.calibration.results import Results
from iskios.measure.provenance import cpu_name

ROUNDS = 15


def measure(rounds: int = ROUNDS) -> Results:
    chosen = settings.load()
    built = programs.ensure(chosen)
    keys = built.have_keys()
    with progress.step("Timing calls and returns", 1 + rounds / 4):
        counted = results.parse(built.run(0, rounds, keys=False))
        layouts = [results.parse(built.run(n, rounds, keys=keys)) for n in range(programs.LAYOUTS)]
    shapes = [
        results.shape(name, description, counted, layouts, keys=keys)
        for name, description in chosen.shapes.items()
    ]
    return Results(
        cpu=cpu_name(),
        protection_keys=keys,
        layouts=len(layouts),
        rounds=rounds,
        shapes=shapes,
        ns_per_wrpkru=results.wrpkru(layouts) if keys else None,
        ours_is_no_slower=results.is_no_slower(shapes),
    )
