import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import pipescope

SINGLE, DOUBLE = "samples/add-single.s", "samples/add-double.s"


def test_a_failing_test_prints_the_finding_and_its_source_line(changed):
    kernel = changed("let z_block = z + first", "let z_block = z")
    Path("test_mine.py").write_text(
        f"import pipescope\ndef test():\n    pipescope.analyze({kernel!r}).assert_sound()\n"
    )
    result = subprocess.run([sys.executable, "-m", "pytest", "-q", "test_mine.py"], capture_output=True, text=True)
    assert result.returncode == 1
    assert re.search(r"error: .*race\]\n.*changed\.s:\d+: +copy z_block", result.stdout)
    assert "_results.py" not in result.stdout


def test_what_was_not_checked_does_not_pass():
    pipescope.analyze(SINGLE).assert_sound()
    for files, setup in [([SINGLE], {"checks": "off"}), ([SINGLE], {"instruction_limit": 50}), ([SINGLE, DOUBLE], {})]:
        with pytest.raises(AssertionError, match="Not checked"):
            pipescope.analyze(*files, setup=setup).assert_sound()
    with pytest.raises(AssertionError, match="has the advice"):
        pipescope.analyze(SINGLE).assert_sound("advice")


def test_a_time_budget(changed):
    report = pipescope.analyze(SINGLE)
    cycles = report["run"]["cycles"]
    report.assert_within(cycles=cycles)
    for budget in [{"cycles": cycles - 1}, {"microseconds": 1}, {"cycles": float("nan")}]:
        with pytest.raises(AssertionError, match="and the budget is"):
            report.assert_within(**budget)
    with pytest.raises(AssertionError, match="not that of a whole run"):
        pipescope.analyze(changed("set_flag MTE2, VECTOR", "")).assert_within(cycles=cycles)
    with pytest.raises(AssertionError, match="rests on assumed values"):
        pipescope.analyze("leaky_relu.run").assert_within(microseconds=1e6)


def test_a_comparison_fails_on_time_and_on_values(changed):
    pipescope.diff(SINGLE, DOUBLE).assert_no_slower()
    with pytest.raises(AssertionError, match="5% is allowed"):
        pipescope.diff(DOUBLE, SINGLE).assert_no_slower(5)
    x = np.ones(524288, np.float32)
    comparison = pipescope.diff(SINGLE, changed("vec_add", "vec_mul"), inputs={"x": x, "y": x})
    assert not comparison["values"]["are_same"]
    with pytest.raises(AssertionError):
        comparison.assert_no_slower(100)


def test_run_raises_on_a_hang_and_on_wrong_values(changed):
    with pytest.raises(pipescope.RunError, match="did not run to its end") as caught:
        pipescope.run(changed("set_flag MTE2, VECTOR", ""))
    assert caught.value.report["run"]["outcome"] == "deadlock"
    x = np.ones(524288, np.float32)
    with pytest.raises(pipescope.RunError, match=r"(?s)Not as expected: z.*z\[0\] is 2, and not 1.*from "):
        pipescope.run(SINGLE, inputs={"x": x, "y": x}, expect={"z": x})


@pytest.mark.parametrize("path", [SINGLE, "samples/mixed.s", "samples/task-graph"])
def test_a_notebook_shows_the_verdict_the_findings_and_the_timeline(path):
    report = pipescope.analyze(path)
    page = ElementTree.fromstring(report._repr_html_().replace("<br>", "<br/>"))
    text = "".join(page.itertext())
    assert f"{report['run']['cycles']:,} cycles" in text
    assert all(finding["message"] in text for finding in report["findings"])
    assert sum(bool(path.get("d")) for path in page.iter("{http://www.w3.org/2000/svg}path")) >= 3


def test_text_from_a_file_stays_text(changed):
    report = pipescope.analyze(changed("let z_block = z + first", "let z_block = z"))
    report["findings"][0]["source"]["text"] = "<script>\x1b[2J"
    assert "&lt;script&gt;?[2J" in report._repr_html_()
    assert "<script>?[2J" in str(report)


def test_a_shared_report_opens_again(native):
    report = pipescope.analyze(SINGLE, blocks=3)
    link = report.share(base="https://example.com/")
    assert link.startswith("https://example.com/#review=")
    for review in (link, report.share(Path("add.pipescope"))):
        assert native("analyze", review)["run"]["cycles"] == report["run"]["cycles"]
