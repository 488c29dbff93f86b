"""One night: the nightly profile, then a share, each held against its baseline."""

import time
from dataclasses import dataclass, field

from iskios import checkout, progress
from iskios.compare import files
from iskios.compare.findings import Outcome
from iskios.datafiles import look_up
from iskios.errors import IskiosError, UsageError
from iskios.guest.accelerator import Choice
from iskios.nightly import baselines, measuring, trend
from iskios.nightly.measuring import OutOfTime, Refused, Settings
from iskios.nightly.schedule import Cell, Part, Schedule
from iskios.nightly.store import Night, Store

NO_SHARE = "none"


@dataclass
class Result:
    outcomes: list[Outcome] = field(default_factory=list)
    errors: list[IskiosError] = field(default_factory=list)

    @property
    def exit_status(self) -> int:
        if any(outcome.regressed for outcome in self.outcomes):
            return IskiosError.exit_status
        return max((error.exit_status for error in self.errors), default=0)


class _Outdated(Exception):
    """An interrupted night cannot go on with today's inputs."""


def run(
    store: Store,
    schedule: Schedule,
    share: str | None = None,
    minutes: float | None = None,
    accel: Choice = "tcg",
    repetitions: int | None = None,
) -> Result:
    minutes = schedule.minutes if minutes is None else minutes
    if not schedule.minutes_to_report < minutes < 1e4:
        raise UsageError(f"--minutes must be above {schedule.minutes_to_report:g} and below 10000")
    deadline = time.monotonic() + 60 * (minutes - schedule.minutes_to_report)
    settings = Settings(accel, repetitions, deadline)
    shares = schedule.rotating_parts()
    if share is not None:
        look_up("share", share, {**shares, NO_SHARE: None})
        shares = {name: part for name, part in shares.items() if name == share}
    # Whoever publishes these must not take an earlier night's for tonight's.
    for name in (files.MARKDOWN, files.JUNIT):
        (store.folder / name).unlink(missing_ok=True)

    commit = checkout.commit()
    last = store.state.nights[-1] if store.state.nights else None
    if last and not last.finished and last.commit == commit and last.share in (None, *shares):
        progress.say(f"Resuming night {last.name}")
        try:
            return _Shift(store, schedule, settings, last, resumed=True).work(shares)
        except _Outdated:
            progress.say(f"Night {last.name} cannot be resumed, so a new one begins")
    return _Shift(store, schedule, settings, store.begin_night(commit), resumed=False).work(shares)


@dataclass
class _Shift:
    """One attempt at a night."""

    store: Store
    schedule: Schedule
    settings: Settings
    night: Night
    resumed: bool
    result: Result = field(default_factory=Result)

    def work(self, shares: dict[str, Part]) -> Result:
        first, folder = self.schedule.first_part(), self.store.night_dir(self.night.name)
        self._do(first, after=None)
        if first.name not in self.night.measured:
            self._put_off("the share", f"{first.name} was not measured")
        elif share := self._choose(shares):
            self.night.share = share.name
            self.store.save()
            measuring.start_from(folder / first.name, folder / share.name)
            self._do(share, after=first)

        for place in (folder, self.store.folder):
            files.write(self.result.outcomes, place / files.MARKDOWN, place / files.JUNIT)
        trend.extend(self.store.folder, self.night, [folder / name for name in self.night.measured])
        self.night.finished = not any(isinstance(e, OutOfTime) for e in self.result.errors)
        self.store.prune(self.schedule.nights_kept)
        return self.result

    def _choose(self, shares: dict[str, Part]) -> Part | None:
        """The share that has waited longest among those that fit. One put off stays first."""
        if self.night.share:
            return shares[self.night.share]
        left = self.settings.seconds_left / 60
        for name in sorted(shares, key=self.store.last_turn):
            # With a baseline it runs anyway, so that its rows are seen to vanish.
            if not (
                name in self.store.state.baselines or shares[name].can_run(self.settings.accel)
            ):
                self._put_off(name, "this host can run none of its benchmarks")
                continue
            if (needed := self.schedule.minutes_for(shares[name])) <= left:
                return shares[name]
            self._put_off(name, f"it needs about {needed:.0f} minutes, and {left:.0f} are left")
        return None

    def _put_off(self, name: str, reason: str) -> None:
        title = f"{name}: night {self.night.name}"
        self.result.outcomes.append(Outcome(title, skipped=f"Put off: {reason}."))

    def _do(self, part: Part, after: Part | None) -> None:
        name = self.night.name
        run_dir = self.store.night_dir(name) / part.name
        progress.say(f"Night {name}: measuring {part.name} in {run_dir}")
        self.night.measured = [each for each in self.night.measured if each != part.name]
        try:
            measuring.measure(part, run_dir, self.settings)
            self.night.measured.append(part.name)
            self.store.save()
            left_out: set[Cell] = set()
            if after:
                settled = baselines.settled_claims(self.store, name, after.name, part.name)
                left_out = {*after.cells, *settled}
            outcome = baselines.judge(self.store, name, part.name, left_out)
        except IskiosError as error:
            if self.resumed and isinstance(error, Refused):
                raise _Outdated from error
            self.result.errors.append(error)
            remedy = [f"Remedy: {error.remedy}."] if error.remedy else []
            outcome = Outcome(f"{part.name}: night {name}", notes=remedy, error=error.message)
        self.result.outcomes.append(outcome)
