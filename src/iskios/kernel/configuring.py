"""Makes a variant's .config, from the project's fragments and from a user's own file."""

from iskios import progress
from iskios.errors import UsageError
from iskios.kernel import config, user_config
from iskios.kernel.objects import ObjectTree
from iskios.kernel.user_config import UserConfig
from iskios.variants import SEED_OPTIONS, Variant

# They say what the kernel is for, which a whole configuration says in their place.
_PLATFORM = ("base", "machine", "features")
_EXCLUSIONS = "exclusions"
# They name files beside the tree that a distribution built its kernel in.
_KEY_FILES = (
    "CONFIG_SYSTEM_TRUSTED_KEYS",
    "CONFIG_SYSTEM_REVOCATION_KEYS",
    "CONFIG_MODULE_SIG_KEY",
)
_NAMED_AT_MOST = 12


def _is_protection(name: str) -> bool:
    is_free = name == "CONFIG_PKK_SPARE_KEYS" or name in SEED_OPTIONS.values()
    return name.startswith(("CONFIG_PKK", "CONFIG_KRX")) and not is_free


def _required(variant: Variant, own: UserConfig | None) -> dict[str, str]:
    """What Kconfig has to keep."""
    if own and own.is_whole:
        fragments = tuple(name for name in variant.config if name not in _PLATFORM)
        options = config.of(variant.model_copy(update={"config": fragments}))
        if (seed := variant.seed_option) and seed in own.options:
            options[seed] = own.options[seed]
    else:
        options = config.of(variant)
    if own and not own.is_whole:
        if touched := [
            n for n, v in own.options.items() if _is_protection(n) and v != options.get(n)
        ]:
            raise UsageError(
                f"{own.name} sets {', '.join(touched)}, which the variant {variant.name} decides",
                remedy="choose another variant, or add one in an overlay",
            )
        options |= own.options
    if variant.local_version and variant.append:
        # No boot loader then has to know what tells this variant from another.
        theirs = (own.options if own else {}).get("CONFIG_CMDLINE", "").strip('"')
        line = " ".join([theirs, *variant.append]).strip()
        options |= {"CONFIG_CMDLINE_BOOL": "y", "CONFIG_CMDLINE": f'"{line}"'}
    return options


def inputs(variant: Variant) -> dict[str, object]:
    """What decides the .config."""
    own = user_config.chosen()
    facts: dict[str, object] = {"config": _required(variant, own)}
    if own and own.is_whole:
        facts |= {"whole": own.defconfig or own.options, _EXCLUSIONS: config.merge([_EXCLUSIONS])}
    return facts


def configure(objects: ObjectTree) -> None:
    own = user_config.chosen()
    required = _required(objects.variant, own)
    if own and own.is_whole:
        as_given = _start_from(own, objects)
        objects.lay_over_config(config.merge([_EXCLUSIONS]) | required)
        _say_what_changed(own, as_given, objects)
    else:
        objects.make("configuring", "tinyconfig")
        objects.lay_over_config(required)
    if own:
        _refuse_dropped(own, required, objects)
    config.assert_applied(required, objects.dot_config)
    is_for_use = own or objects.variant.local_version
    seed = objects.variant.seed_option
    if is_for_use and seed and required[seed] == hex(objects.variant.seed):
        progress.say(
            f"warning: anyone can work out where this kernel's code lies. Set {seed} to a secret "
            "number, in the file that you give as --config."
        )


def _start_from(own: UserConfig, objects: ObjectTree) -> dict[str, str]:
    """Its open choices are settled first, since CONFIG_EXPERT changes many defaults."""
    if own.defconfig:
        if not (objects.source / "arch/x86/configs" / own.defconfig).is_file():
            raise UsageError(f"{own.name} is neither a file nor one of Linux's x86 configurations")
        objects.make("configuring", own.defconfig)
    else:
        objects.folder.mkdir(exist_ok=True)
        objects.dot_config.write_text("")
        options = own.options.items()
        objects.lay_over_config(
            {name: v for name, v in options if not (_is_protection(name) or name in _KEY_FILES)}
        )
    settled = config.read(objects.dot_config)
    if settled.get("CONFIG_X86_64") != "y":
        raise UsageError(f"{own.name} is not a configuration for x86-64")
    return settled


def _say_what_changed(own: UserConfig, as_given: dict[str, str], objects: ObjectTree) -> None:
    final = config.read(objects.dot_config)
    lost = [name for name, v in as_given.items() if v in ("y", "m") and final.get(name, "n") == "n"]
    (objects.work.out / "turned-off.txt").write_text("".join(f"{name}\n" for name in lost))
    if excluded := [name for name in config.merge([_EXCLUSIONS]) if name in lost]:
        progress.say(
            f"Turned off in {own.name}, since PKK excludes them: {_names(excluded)}. "
            f"The build's turned-off.txt lists all {len(lost)} options that went with them."
        )


def _names(options: list[str]) -> str:
    return ", ".join(name.removeprefix("CONFIG_") for name in options)


def _refuse_dropped(own: UserConfig, required: dict[str, str], objects: ObjectTree) -> None:
    final = config.read(objects.dot_config)
    dropped = [name for name, value in required.items() if final.get(name, "n") != value]
    if any(map(_is_protection, dropped)):
        allowed = config.merge([_EXCLUSIONS])
        causes = [name for name, v in own.options.items() if allowed.get(name, v) != v]
        causes = [name for name in causes if final.get(name, "n") != allowed[name]]
        raise UsageError(
            f"{own.name} would turn off protections of {objects.variant.name}"
            + (f", through its setting of {_names(causes)}" if causes else ""),
            remedy="take out what docs/compatibility.md lists as excluded",
            log=objects.dot_config,
        )
    if dropped:
        raise UsageError(
            f"with {own.name}, Kconfig did not keep {_names(dropped[:_NAMED_AT_MOST])}",
            remedy="check each option's spelling, and add what it depends on",
            log=objects.dot_config,
        )
