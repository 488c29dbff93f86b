"""Makes file names UTF-8 in every process of ours, whatever the user's locale."""

import codecs
import os
import sys


def restart_in_utf8() -> None:
    """Ansible starts the stages in a UTF-8 locale, so both sides must read a path alike."""
    if codecs.lookup(sys.getfilesystemencoding()).name == "utf-8" or sys.flags.utf8_mode:
        return
    # The terminal still gets its own encoding.
    terminal = os.environ.get("PYTHONIOENCODING") or f"{sys.stderr.encoding}:backslashreplace"
    os.execve(
        sys.executable,
        [sys.executable, "-X", "utf8", "-m", "iskios", *sys.argv[1:]],
        {**os.environ, "PYTHONIOENCODING": terminal},
    )
