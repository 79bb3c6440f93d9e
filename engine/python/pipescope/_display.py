"""A report as text, for a failing test, and as HTML, for a notebook. Text from a file stays text in both."""

from __future__ import annotations

import html
import unicodedata
from typing import Any

from ._engine import Json

_PICTURE_WIDTH, _LABEL_WIDTH, _ROW_HEIGHT, _MOST_LANES = 720, 190, 16, 24
_COLOURS = {
    "SCALAR": "#999999",
    "VECTOR": "#009e73",
    "CUBE": "#d55e00",
    "MTE1": "#cc79a7",
    "MTE2": "#0072b2",
    "MTE3": "#56b4e9",
    "FIXP": "#e69f00",
}


def printable(text: str) -> str:
    """So that a file cannot drive the terminal."""
    return "".join("?" if it != "\n" and unicodedata.category(it) in ("Cc", "Cf") else it for it in text)


def verdict(report: Json) -> list[str]:
    run = report.get("run", {})
    headline = report["subject"]["title"]
    if "outcome" in run:
        headline += f": {run['outcome']}"
    if "cycles" in run:
        headline += f", {'at least ' if run.get('is_lower_bound') else ''}{run['cycles']:,.0f} cycles"
        headline += f", {run['microseconds']:,.2f} us" if "microseconds" in run else ""
        headline += f" ({run['basis']})" if "basis" in run else ""
    lines = [headline, run.get("stop_cause"), run.get("unchecked")]
    if run.get("outcome", "ends") == "ends":
        lines.append(run.get("bound", {}).get("sentence"))
    lines += [f"Assumed: {assumption}" for assumption in run.get("assumed", [])]
    lines += [f"Not checked: {gap}" for gap in report.get("incomplete", [])]
    for tensor in report.get("values", {}).get("tensors", []):
        if tensor["start"] == "zeros" and tensor.get("role") in ("input", "inout"):
            lines.append(f"{tensor['name']} is all zeros, since it was not given.")
    return [line for line in lines if line]


def _finding_lines(finding: Json) -> list[str]:
    lines = [f"{finding['severity']}: {finding['message']} [{finding['rule']}]"]
    source = finding.get("source")
    if source:
        lines.append(f"{source['file']}:{source['line']}: {source.get('text') or source.get('call', '')}".strip(": "))
    elif finding.get("addresses"):
        lines.append(f"At {', '.join(finding['addresses'][:8])}")
    if "remedy" in finding:
        lines.append(f"Remedy: {finding['remedy']}")
    if finding.get("gain_cycles"):
        bound = "up to " if finding.get("is_upper_bound") else ""
        lines.append(f"Modelled gain: {bound}{finding['gain_cycles']:,.0f} cycles")
    return lines


def _numbers(numbers: Json) -> str:
    return f"{numbers['place']} = {' '.join(numbers['values'])}"


def _trail_lines(trail: Json) -> list[str]:
    lines = [trail["sentence"]]
    for step in trail.get("steps", []):
        source = step.get("source")
        place = f"{source['file']}:{source['line']}" if source else step["address"]
        lines.append(f"{step['instruction']} at {place}: {_numbers(step['result'])}")
        lines += [f"  from {_numbers(operand)}" for operand in step.get("operands", [])]
    return lines


def _paragraphs(report: Json) -> list[list[str]]:
    paragraphs = [_finding_lines(finding) for finding in report.get("findings", [])]
    values = report.get("values", {})
    for check in values.get("expected", []):
        if check.get("pattern"):
            paragraphs.append([f"Where {check['name']} is wrong", *check["pattern"]])
        if "first" in check:
            paragraphs.append(_trail_lines(check["first"]))
    return paragraphs + [_trail_lines(origin) for origin in values.get("non_finite", [])]


def report_text(report: Json) -> str:
    return printable("\n\n".join(["\n".join(verdict(report)), *("\n    ".join(it) for it in _paragraphs(report))]))


def _escaped(text: str) -> str:
    return html.escape(printable(text))


def text_html(text: str) -> str:
    return f'<pre style="white-space:pre-wrap">{_escaped(text)}</pre>'


def _busy_path(timeline: Json, lane: Json, scale: float) -> str:
    """One bar for each stretch of pixels that has work, however many events there are."""
    import numpy as np

    columns, events = timeline["columns"], slice(lane["first"], lane["first"] + lane["count"])
    shown = [index for index, kind in enumerate(timeline["kinds"]) if kind in ("work", "summary")]
    is_shown = np.isin(columns["kind"][events], shown)
    starts = np.clip(np.rint(columns["start"][events][is_shown] * scale), 0, _PICTURE_WIDTH - 1).astype(int)
    ends = np.clip(np.rint(columns["end"][events][is_shown] * scale), starts + 1, _PICTURE_WIDTH).astype(int)
    size = _PICTURE_WIDTH + 1
    is_busy = np.cumsum(np.bincount(starts, minlength=size) - np.bincount(ends, minlength=size)) > 0
    edges = np.flatnonzero(np.diff(is_busy, prepend=False))
    return "".join(f"M{start} 0H{end}" for start, end in zip(edges[::2], edges[1::2]))


def _picture(timeline: Json) -> str:
    lanes: list[Any] = [lane for lane in timeline["lanes"] if lane["count"]]
    shown = lanes[:_MOST_LANES]
    total = max(timeline.get("cycles", 0), 1)
    parts = []
    for row, lane in enumerate(shown):
        middle = (row + 0.5) * _ROW_HEIGHT
        parts.append(
            f'<text y="{middle + 4}">{_escaped("{group} {name}".format(**lane)[:30])}</text>'
            f'<path transform="translate({_LABEL_WIDTH} {middle})" stroke-width="{_ROW_HEIGHT - 4}" '
            f'stroke="{_COLOURS.get(str(lane.get("pipe")).upper(), "#0072b2")}" '
            f'd="{_busy_path(timeline, lane, _PICTURE_WIDTH / total)}"/>'
        )
    width, height = _LABEL_WIDTH + _PICTURE_WIDTH, (len(shown) + 1) * _ROW_HEIGHT + 2
    foot = f'<text y="{height - 4}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="Timeline" viewBox="0 0 {width} {height}" '
        f'width="{width}" style="max-width:100%" font-size="11" fill="currentColor">{"".join(parts)}'
        f'{foot}>{len(shown)} of {len(lanes)} lanes</text>{foot} x="{_LABEL_WIDTH}">0</text>'
        f'{foot} x="{width}" text-anchor="end">{total:,.0f} cycles</text></svg>'
    )


def report_html(report: Json, timeline: Json | None) -> str:
    def paragraph(lines: list[str]) -> str:
        return f"<p><b>{_escaped(lines[0])}</b>{''.join(f'<br>{_escaped(line)}' for line in lines[1:])}</p>"

    picture = _picture(timeline) if timeline else ""
    # The class keeps MathJax from reading dollar signs.
    body = paragraph(verdict(report)) + picture + "".join(map(paragraph, _paragraphs(report)))
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'
