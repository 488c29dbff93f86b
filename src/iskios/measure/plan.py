"""What a run measures: a profile, narrowed or changed on the command line."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from pydantic import PositiveInt

from iskios import overlay, variants
from iskios.applications.suite import ApplicationsSuite, SyscallsSuite, on_arch, runnable_in
from iskios.arches import Arch
from iskios.datafiles import Record, look_up, read_yaml
from iskios.erim.suite import ErimSuite, SurveySuite
from iskios.errors import UsageError
from iskios.measure import suites
from iskios.measure.suites import ChecksSuite, LmbenchSuite, SizeSuite, Suite
from iskios.paths import data_root
from iskios.variants import Variant


class Profile(Record):
    description: str
    variants: tuple[str, ...]
    suites: tuple[str, ...]
    repetitions: PositiveInt
    builds: PositiveInt = 1
    """Of each variant that takes a seed, on the wall clock."""
    only: dict[str, tuple[str, ...]] = {}  # noqa: RUF012 (pydantic copies defaults)
    """The variants of each suite that does not run on all of them."""
    only_checked: tuple[str, ...] = ()
    """The variants that run the protection checks and nothing else."""
    applications: dict[str, tuple[str, ...]] = {}  # noqa: RUF012
    """The rows of each suite of applications that does not run whole."""


@dataclass(frozen=True)
class Task:
    """One suite, or one part of it, once, on one variant."""

    variant: Variant
    suite_name: str
    suite: Suite
    repetition: int
    part: str | None = None

    @property
    def name(self) -> str:
        return f"{self.suite_name}.{self.part}" if self.part else self.suite_name

    def __str__(self) -> str:
        again = f", repetition {self.repetition}" if self.repetition > 1 else ""
        build = f", build {self.variant.seed}" if self.variant.seed > 1 else ""
        return f"{self.name} on {self.variant.name}{again}{build}"


@dataclass(frozen=True)
class Plan:
    variants: list[Variant]
    suites: dict[str, Suite]
    repetitions: int
    only: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    seeds_when_timed: int = 1
    seeds_when_counted: int = 1
    """A seed moves code about, which changes few instructions or none, so one build is enough."""

    @property
    def baseline(self) -> Variant:
        return next((v for v in self.variants if not (v.patched or v.parent)), self.variants[0])

    @property
    def builds(self) -> list[list[Variant]]:
        """The variants of each kernel. They differ only at boot."""
        sharing: dict[object, list[Variant]] = {}
        for variant in self.variants:
            sharing.setdefault(variant.recipe, []).append(variant)
        return list(sharing.values())

    @property
    def arches(self) -> list[Arch]:
        return sorted({variant.arch for variant in self.variants})

    @property
    def has_applications(self) -> bool:
        kinds = (ApplicationsSuite, SyscallsSuite, SurveySuite)
        return any(isinstance(suite, kinds) for suite in self.suites.values())

    @property
    def has_erim(self) -> bool:
        kinds = {type(suite) for suite in self.suites.values()}
        is_checked = ChecksSuite in kinds and any("erim" in v.declared for v in self.variants)
        return is_checked or bool(kinds & {ErimSuite, SurveySuite})

    def tasks(self, *, deterministic: bool) -> Iterator[Task]:
        """Variants take turns, and a different one goes first each time, so drift hits all."""
        rounds = 1 if deterministic else self.repetitions
        seeds = self.seeds_when_counted if deterministic else self.seeds_when_timed
        for index in range(max(rounds, seeds)):
            for name, whole in self.suites.items():
                chosen = [v for v in self.variants if v.name in self.only.get(name, (v.name,))]
                first = index % len(chosen)
                for part, suite in suites.parts(whole).items():
                    for variant in chosen[first:] + chosen[:first]:
                        builds = seeds if variant.seed_option else 1
                        if index < _turns(suite, rounds, builds):
                            build = variant.model_copy(update={"seed": index % builds + 1})
                            yield Task(build, name, _for(variant, suite), index + 1, part)


def _for(variant: Variant, suite: Suite) -> Suite:
    if isinstance(suite, ApplicationsSuite | SyscallsSuite):
        return on_arch(suite, variant.arch)
    return suite


def _turns(suite: Suite, rounds: int, builds: int) -> int:
    """The repetitions take the builds in turn, and no build goes without one."""
    if _is_repeated(suite):
        return max(rounds, builds)
    return builds if isinstance(suite, SizeSuite) else 1


def _is_repeated(suite: Suite) -> bool:
    if isinstance(suite, ApplicationsSuite):
        return bool(runnable_in(suite))
    return isinstance(suite, LmbenchSuite | ErimSuite)


def _with_overlay(profile: Profile) -> Profile:
    added = tuple(variant.name for variant in variants.load().values() if variant.parent)
    return profile.model_copy(
        update={
            "variants": (*profile.variants, *added),
            "suites": (*profile.suites, *(path.stem for path in suites.overlay_files())),
            "only": {suite: (*some, *added) for suite, some in profile.only.items()},
        }
    )


def profiles() -> dict[str, Profile]:
    """The project's gain all of an overlay's variants and suites. Its own stay as written."""
    ours = read_yaml(data_root() / "experiments/profiles.yml", dict[str, Profile])
    known = {name: _with_overlay(p) for name, p in ours.items()} if overlay.folder() else ours
    for table in overlay.find("profiles.yml"):
        for name, profile in read_yaml(table, dict[str, Profile]).items():
            overlay.require_new_name("profile", name, known, table)
            known[name] = profile
    return known


def _names(option: str, text: str | None, default: tuple[str, ...]) -> list[str]:
    if text is None:
        return list(default)
    if not (names := text.replace(",", " ").split()):
        raise UsageError(f"{option} names nothing", remedy="give names with commas between them")
    return names


def _narrowed(known: dict[str, Suite], rows: Mapping[str, tuple[str, ...]]) -> dict[str, Suite]:
    whole = {name: suite for name, suite in known.items() if isinstance(suite, ApplicationsSuite)}
    narrowed = dict(known)
    for name, some in rows.items():
        suite = look_up("suite of applications", name, whole)
        kept = {row: look_up(f"application of {name}", row, suite.benchmarks) for row in some}
        narrowed[name] = suite.model_copy(update={"benchmarks": kept})
    return narrowed


def _limits(profile: Profile, planned: Mapping[str, Suite]) -> dict[str, tuple[str, ...]]:
    """The variants of each suite that does not run on all of them."""
    if not profile.only_checked:
        return profile.only
    measured = tuple(name for name in profile.variants if name not in profile.only_checked)
    measuring = (name for name, suite in planned.items() if not isinstance(suite, ChecksSuite))
    return dict.fromkeys(measuring, measured) | profile.only


def make_plan(
    profile: str,
    variant_names: str | None = None,
    suite_names: str | None = None,
    repetitions: int | None = None,
    builds: int | None = None,
) -> Plan:
    chosen = look_up("profile", profile, profiles())
    known = _narrowed(suites.load(), chosen.applications)
    names = _names("--variants", variant_names, chosen.variants)
    for suite, some in chosen.only.items():
        if suite not in chosen.suites or not some or not set(some) <= set(chosen.variants):
            raise UsageError(
                f"the profile '{profile}' limits '{suite}' to {', '.join(some) or 'nothing'}",
                remedy="under `only`, name suites and variants of the profile itself",
            )
    if unknown := set(chosen.only_checked) - set(chosen.variants):
        raise UsageError(
            f"the profile '{profile}' checks {', '.join(sorted(unknown))}, which it lacks",
            remedy="under `only_checked`, name variants of the profile itself",
        )
    found = variants.find_all(names)
    planned = {
        s: look_up("suite", s, known) for s in _names("--suites", suite_names, chosen.suites)
    }
    return Plan(
        found,
        planned,
        repetitions or chosen.repetitions,
        # Whoever picks other variants wants the suites on those.
        _limits(chosen, planned) if set(names) == set(chosen.variants) else {},
        seeds_when_timed=builds or chosen.builds,
        seeds_when_counted=builds or 1,
    )
