"""What the calls return: the engine's answers as dicts, with assertions that follow docs/gates.md."""

from __future__ import annotations

import os
import warnings
from pathlib import Path
from typing import Any, Literal

from . import _display
from ._engine import BUILT, Error, Json, Session
from ._files import FilePath, FileSet

_SEVERITIES = ("error", "warning", "advice")


def _fail_on(causes: list[str], details: str) -> None:
    __tracebackhide__ = True
    if causes:
        raise AssertionError(_display.printable("\n".join([*dict.fromkeys(causes), "", details])))


def built_page() -> Path:
    page = BUILT / "index.html"
    if not page.exists():
        raise Error("this wheel was built without the page. Run make in the checkout, and then install it again")
    return page


class Report(dict[str, Any]):
    """The members of report.schema.json. Copies and pickles of it are plain dicts."""

    def __init__(self, answer: Json, session: Session, analysis: str, files: FileSet, setup: Json) -> None:
        super().__init__(answer)
        self._session, self._analysis, self._files, self._setup = session, analysis, files, setup

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)

    def __str__(self) -> str:
        return _display.report_text(self)

    def __repr__(self) -> str:
        return f"<Report of {_display.printable(_display.verdict(self)[0])}>"

    def _repr_html_(self) -> str:
        return _display.report_html(self, self.timeline() if self.get("schedules") else None)

    def timeline(self, schedule: str | None = None) -> Json:
        """Its lanes, and its events as columns (docs/api.md)."""
        return self._session.request("timeline", analysis=self._analysis, schedule=schedule)

    def _gaps(self) -> list[str]:
        """Why no findings would be no pass."""
        listed = self._session.request("runs", files=self._files.ids, setup=self._setup, analysis=self._analysis)
        gaps = [self.get("run", {}).get("stop_cause"), *self.get("incomplete", []), *self._files.passed_over]
        gaps += [file["message"] for file in listed["unused"] if self._files.was_meant(file)]
        others = sum(not run.get("is_superseded") for run in listed["runs"]) - 1
        if others > 0 and "host" not in self:
            gaps.append(f"The files hold {others} more to run. Choose one with kernel= or launch=.")
        return [f"Not checked: {gap}" for gap in gaps if gap]

    def assert_sound(self, fail_on: Literal["error", "warning", "advice"] = "error") -> None:
        """Fails on a finding of this severity or a graver one, and on whatever could not be checked."""
        __tracebackhide__ = True
        if fail_on not in _SEVERITIES:
            raise ValueError(f"fail_on takes error, warning or advice, not {fail_on!r}")
        grave = _SEVERITIES[: _SEVERITIES.index(fail_on) + 1]
        findings = self.get("findings", [])
        causes = [f"The kernel has the {it['severity']} {it['rule']}." for it in findings if it["severity"] in grave]
        suspected = [f"Not checked: {it['message']}" for it in findings if it.get("is_suspected_error")]
        _fail_on(causes or suspected + self._gaps(), str(self))

    def assert_within(self, *, microseconds: float | None = None, cycles: float | None = None) -> None:
        """Fails if the time is over this budget, or is not that of a whole run."""
        __tracebackhide__ = True
        budgets = {"microseconds": microseconds, "cycles": cycles}
        if microseconds is None and cycles is None:
            raise TypeError("give a budget in microseconds or in cycles")
        run = self.get("run", {})
        causes = []
        for unit, budget in budgets.items():
            if budget is not None and unit not in run:
                causes.append(f"There is no time in {unit}.")
            elif budget is not None and not run[unit] <= budget:
                causes.append(f"It takes {run[unit]:,} {unit}, and the budget is {budget:,}.")
        if run.get("is_lower_bound") or run.get("outcome", "ends") != "ends":
            causes.append("The time is not that of a whole run.")
        if run.get("assumed"):
            causes.append(f"The time rests on assumed values: {'; '.join(run['assumed'])}.")
        _fail_on(causes or self._gaps(), str(self))

    def share(
        self,
        path: FilePath | None = None,
        *,
        title: str | None = None,
        base: str | None = None,
        with_source: bool = False,
        with_tensors: bool = False,
    ) -> str:
        """Returns a link. Given a path, writes a review file or, for .html, a saved page, and returns that path."""
        name = None if path is None else os.fspath(path)
        is_page = name is not None and name.endswith(".html")
        made = self._session.request(
            "review_make",
            main=self._analysis,
            title=title,
            base=base or os.environ.get("PIPESCOPE_BASE"),
            with_source=with_source,
            with_tensors=with_tensors,
            page=built_page().read_text("utf-8") if is_page else None,
        )
        if made.get("exposed"):
            texts = ", ".join(repr(entry["text"]) for entry in made["exposed"][:10])
            warnings.warn(f"The review holds text or paths that cannot be removed: {texts}", stacklevel=2)
        if name is None:
            if made.get("too_long_for") == "browsers":
                warnings.warn('The link is too long for a browser; share("NAME.pipescope") writes a file', stacklevel=2)
            return str(made["link"])
        Path(name).write_text(made["page" if is_page else "file"], "utf-8")
        return name


class RunError(Error):
    """The kernel did not end, or its outputs are not those expected. `report` says why."""

    def __init__(self, message: str, report: Report | None = None) -> None:
        super().__init__(message)
        self.report = report


class Outputs(dict[str, Any]):
    """Each output by name, as a NumPy array; for a dynamic port, a list of them."""

    def __init__(self, report: Report) -> None:
        __tracebackhide__ = True
        super().__init__()
        self.report = report
        values = report.get("values")
        if not values or not values["is_complete"]:
            cause = "The kernel did not run to its end." if values else "No kernel was run."
            raise RunError(f"{cause}\n\n{report}", report)
        wrong = [check["name"] for check in values["expected"] if check["wrong"]]
        if wrong:
            raise RunError(f"Not as expected: {_display.printable(', '.join(wrong))}.\n\n{report}", report)
        for tensor in values["tensors"]:
            role = tensor.get("role")
            if role == "input" and tensor["start"] == "zeros":
                warnings.warn(f"{tensor['name']} is all zeros, since it was not given", stacklevel=3)
            if role in ("output", "inout") or (tensor["is_written"] and role != "workspace"):
                port, mark, place = tensor["name"].rpartition("#")
                if mark and place.isdigit():
                    self.setdefault(port, []).append(report._session._result(port, int(place)))
                else:
                    self[tensor["name"]] = report._session._result(tensor["name"], 0)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)

    def __missing__(self, name: str) -> None:
        raise KeyError(f"there is no output {name!r}; the kernel gives {', '.join(self) or 'none'}")


class Comparison(dict[str, Any]):
    """The members of docs/comparing.md. `old` and `new` are the two reports."""

    def __init__(self, answer: Json, old: Report, new: Report) -> None:
        self._text = _display.printable(answer.pop("text"))
        super().__init__(answer)
        self.old, self.new = old, new

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)

    def __str__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return _display.text_html(self._text)

    def assert_no_slower(self, percent: float = 0) -> None:
        """Fails if the new one takes more than this much longer or is broken, or if that cannot be told."""
        __tracebackhide__ = True
        causes = [*self.get("regressions", []), *self.get("doubts", [])]
        change = self.get("change_percent")
        if not causes and change is None:
            causes.append("The times cannot be compared.")
        elif change is not None and not change <= percent:
            causes.append(f"The new one takes {change:.2f}% more time, and {percent:g}% is allowed.")
        _fail_on(causes or self.old._gaps() + self.new._gaps(), self._text)
