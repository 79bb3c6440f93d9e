"""The `pipescope` command: the native program, and `open`, which has it save a page."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import tempfile
import webbrowser
from pathlib import Path

from ._engine import BUILT, Error
from ._results import built_page

_PROGRAM = str(BUILT / "pipescope")
_SUMMARY = "Open the page on these files. Nothing is uploaded."
_HELP = f"""Usage: pipescope open [FILE...] [OPTIONS]

{_SUMMARY}
It takes the options of "pipescope share". The page is saved with its sources, in a new temporary folder or as -o says.
"""


def _open(arguments: list[str]) -> int:
    if {"-h", "--help"} & {*arguments}:
        print(_HELP, end="")
        return 0
    page = built_page()
    if arguments:
        is_named = "-o" in arguments[:-1]
        saved = Path(arguments[arguments.index("-o") + 1] if is_named else tempfile.mkdtemp(prefix="pipescope-"))
        saved = saved if is_named else saved / "index.html"
        command = [_PROGRAM, "share", "--with-source", "--with-tensors", "--page", str(page), *arguments]
        status = subprocess.call(command + ([] if is_named else ["-o", str(saved)]))
        if status:
            if not is_named:
                saved.unlink(missing_ok=True)
                saved.parent.rmdir()
            return status
        page = saved
    address = page.resolve().as_uri()
    print(f"The page is {address}", flush=True)
    # With no desktop, webbrowser would start a text browser.
    if sys.platform == "darwin" or any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY"))):
        webbrowser.open(address)
    return 0


def main() -> int:
    arguments = sys.argv[1:]
    if arguments[:2] == ["help", "open"]:
        arguments = ["open", "--help"]
    if arguments[:1] == ["open"]:
        try:
            return _open(arguments[1:])
        except Error as error:
            print(f"pipescope: {error}", file=sys.stderr)
            return 2
    if arguments in (["-h"], ["--help"], ["help"]):
        commands, _, rest = subprocess.check_output([_PROGRAM, "--help"], text=True).rpartition("\n\n")
        print(f"{commands}\n  {'open':12} {_SUMMARY}\n\n{rest}", end="")
        return 0
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(_PROGRAM, ["pipescope", *arguments])


if __name__ == "__main__":
    sys.exit(main())
