import json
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


def test_the_stand_ins_for_cjson_and_zlib_change_no_output(root):
    def compare(*words, **options):
        usual = outcome(root / "build/pipescope", *words, **options)
        assert outcome(root / "build/python/with-stand-ins", *words, **options) == usual
        return usual[1]

    for path in [SINGLE, "samples/task-graph", "samples/fused.json", "leaky_relu.run"]:
        assert json.loads(compare("analyze", path, "--json"))["subject"]
    assert compare("launch", "leaky_relu.run", "--write-launch", "-")
    assert compare("analyze", compare("share", SINGLE).strip())
    title = r'"\u00e9\u4e2d\ud83d\ude00\t\u0001\"\\\/"'
    view = '{"a": [1.5e300, -0, 0.1, 0.30000000000000004, 3000000000, true, false, null, {}, []]}'
    whole = f'{{"query": "review_make", "title": {title}, "view": {view}}}'
    damaged = [whole[:end] + mark + whole[end + 1 :] for end in range(len(whole)) for mark in ("", "x", ",")]
    answers = compare("query", input="\n".join([whole, *damaged, *(whole[:end] for end in range(len(whole)))]).encode())
    assert b'"link"' in answers and b"not valid JSON" in answers
