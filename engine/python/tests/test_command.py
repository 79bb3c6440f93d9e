import os
import re
import subprocess
import sys
from pathlib import Path

import pipescope

COMMAND = Path(sys.executable).with_name("pipescope")
SINGLE = "samples/add-single.s"


def outcome(program, *words, **options):
    result = subprocess.run([program, *words], capture_output=True, **options)
    return result.returncode, result.stdout, result.stderr


def test_the_command_is_the_native_one(root):
    gate = ["diff", "samples/add-double.s", SINGLE, "--fail-if-slower", "1"]
    for status, words in enumerate([["analyze", SINGLE], gate, ["analyze", "absent.o"]]):
        ours = outcome(COMMAND, *words)
        assert ours == outcome(root / "build/pipescope", *words)
        assert ours[0] == status
    assert re.search(rb"\n  analyze .*\n  open ", outcome(COMMAND, "--help")[1], re.DOTALL)


def test_open_shows_the_files_in_the_page(folder, native):
    environment = {**os.environ, "BROWSER": "echo browsing %s", "TMPDIR": str(folder)}
    status, printed, complaint = outcome(COMMAND, "open", SINGLE, "--blocks", "3", env=environment)
    if os.environ.get("PIPESCOPE_HAS_PAGE") == "0":
        assert status == 2 and b"built without the page" in complaint
        return
    page = re.search("browsing file://(.*)", printed.decode())[1]
    assert b"<title>Pipescope" in Path(page).read_bytes()
    assert native("analyze", page)["run"]["blocks"] == 3
    assert native("analyze", pipescope.analyze(SINGLE).share("saved.html"))["run"]["blocks"] == 8
    assert outcome(COMMAND, "open", "absent.o", env=environment)[0] == 2
    assert len(list(folder.glob("pipescope-*"))) == 1
