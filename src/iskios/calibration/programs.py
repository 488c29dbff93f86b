"""Builds the timing programs with the real plugin, and runs them."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from iskios import build_root, cache, progress, tools
from iskios.build_root import COMPILER, BuildRoot
from iskios.calibration import options, ring3, settings
from iskios.calibration.settings import OURS, PAPER, PLAIN, Settings
from iskios.digest import file_digest, tree_digests
from iskios.errors import HostError
from iskios.kernel import plugin

LAYOUTS = 16
_NO_KEYS = 77
_PKRU = "-iskios-pkru="
_WRITES = "pkk/shadow_writes.S"
_WARNINGS = ("-Wall", "-Wextra", "-Wno-unused-parameter", "-Werror")
# Kbuild's, where they shape a call.
_AS_IN_KERNEL = (
    *("-O2", "-fno-pic", "-mno-red-zone", "-mno-sse", "-mstack-alignment=8", "-falign-loops=1"),
    *("-falign-functions=16", "-fcf-protection=none", "-fno-asynchronous-unwind-tables"),
)


@dataclass(frozen=True)
class Programs:
    """One program for each layout of the code, with keys and counting."""

    root: BuildRoot
    folder: Path

    def _command(self, layout: int, rounds: int, *, keys: bool) -> list[str]:
        program = f"/timers/{_name(keys)}-{layout}"
        return self.root.command([program, str(rounds)], read={"/timers": self.folder})

    def have_keys(self) -> bool:
        probe = subprocess.run(self._command(0, 0, keys=True), capture_output=True, check=False)
        if probe.returncode not in (0, _NO_KEYS):
            cause = tools.first_error(probe.stderr.decode(errors="replace"))
            raise HostError(f"starting the timing program failed: {cause}")
        return probe.returncode == 0

    def run(self, layout: int, rounds: int, *, keys: bool) -> str:
        return tools.output_of(self._command(layout, rounds, keys=keys), what="timing the calls")


def _name(keys: bool) -> str:
    return "keys" if keys else "counting"


def _assembly_commands(own: dict[str, list[str]], headers: list[str]) -> dict[str, list[str]]:
    """The compiler's arguments for each file of timed code."""
    compiling = ["-S", *_WARNINGS, *_AS_IN_KERNEL, "-ffunction-sections", "-fplugin=/plugin.so"]
    commands = {
        name: [*compiling, *(f"-mllvm={o}" for o in given), f"-DSHAPES={name}", "/src/shapes.c"]
        for name, given in own.items()
    }
    return commands | {"writes": ["-E", "-D__ASSEMBLY__", *headers, f"/kernel/{_WRITES}"]}


def ensure(chosen: Settings) -> Programs:
    root, kernel = build_root.ensure(), options.kernel_files()
    plugin_file = plugin.ensure(root)
    mounts = {"/src": settings.sources(), "/kernel": kernel, "/plugin.so": plugin_file}
    paper, ours = (options.config_of(v, chosen.stack_bytes) for v in (chosen.paper, chosen.ours))
    own = {PLAIN: [], PAPER: options.for_plugin(root, paper), OURS: options.for_plugin(root, ours)}
    [pkru] = (option.partition("=")[2] for option in own[OURS] if option.startswith(_PKRU))
    headers = ["-I/kernel/include", "-I/src", *options.for_preprocessor(ours)]
    commands = _assembly_commands(own, headers)

    def build(work: cache.Workspace) -> None:
        def clang(*arguments: str) -> None:
            argv = [COMPILER, *arguments]
            command = root.command(argv, read=mounts, write={"/out": work.out}, cwd="/out")
            tools.run_logged(command, what="building the timing programs", log=work.log)

        with progress.step("Building the timing programs", 10):
            for name, arguments in commands.items():
                clang(*arguments, "-o", f"{name}.s")
                code = ring3.invert_ring_checks((work.out / f"{name}.s").read_text())
                (work.out / f"{_name(True)}-{name}.s").write_text(code)
                counting = ring3.count_key_switches(code, int(pkru, 0))
                (work.out / f"{_name(False)}-{name}.s").write_text(counting)
            for keys in (True, False):
                timed = [f"{_name(keys)}-{name}" for name in commands]
                clang("-c", "/src/enter.S", *(f"{name}.s" for name in timed))
                defines = (f"-DKEYS={keys:d}", f"-DSTACK_BYTES={chosen.stack_bytes}")
                clang("-c", "-O2", "-mpku", *_WARNINGS, *defines, *headers, "/src/timer.c")
                for layout in range(LAYOUTS):
                    # The seed 0 would be a random one.
                    shuffle = f"-Wl,--shuffle-sections=.text*={layout + 1}"
                    objects = (f"{name}.o" for name in ("timer", "enter", *timed))
                    output = f"{_name(keys)}-{layout}"
                    clang("-fuse-ld=lld", "-no-pie", shuffle, *objects, "-o", output)

    inputs = {
        "sources": tree_digests(settings.sources()),
        "kernel": [tree_digests(kernel / "include"), file_digest(kernel / _WRITES)],
        "commands": commands,
        "plugin": file_digest(plugin_file),
        "recipe": [file_digest(Path(file)) for file in (__file__, ring3.__file__)],
        **root.versions_of(COMPILER, "lld-22", "libc6-dev"),
    }
    return Programs(root, cache.Entry("calibration", inputs).ensure(build))
