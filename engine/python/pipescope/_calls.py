"""The five calls. Each has a session of its own, and turns its keywords into a setup (docs/api.md)."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Union

from ._engine import Error, Json, Progress, ProgressChoice, Session
from ._files import FilePath, Files, FileSet
from ._results import Comparison, Outputs, Report

if TYPE_CHECKING:
    if sys.version_info >= (3, 11):
        from typing import Unpack
    else:
        from typing_extensions import Unpack

Vary = Union[str, Iterable[str], Mapping[str, Union[str, Iterable[float], None]], None]


class Options(TypedDict, total=False):
    launch: FilePath | Mapping[str, Any] | None
    inputs: Mapping[str, Any]
    outputs: Mapping[str, Any]
    expect: Mapping[str, Any]
    attrs: Mapping[str, Any]
    fields: Mapping[str, float | str]
    blocks: int
    op: str
    kernel: str
    chip: str
    seed: int
    rtol: float
    atol: float
    setup: Mapping[str, Any]
    encoding: str
    progress: ProgressChoice


def _is_description(tensor: Any) -> bool:
    if isinstance(tensor, (list, tuple)):
        return all(map(_is_description, tensor))
    return tensor is None or isinstance(tensor, (str, Mapping))


def _described(name: str, tensor: Any) -> Any:
    if not isinstance(tensor, str):
        return tensor
    dtype, _, shape = tensor.partition(":")
    if "." in tensor:
        raise TypeError(f'{name} takes an array, or text such as "float16:8x2048". For a file, use numpy.load')
    return {"dtype": dtype, "shape": shape} if shape else {"dtype": dtype}


def _without_none(members: Mapping[str, Any]) -> Json:
    return {key: value for key, value in members.items() if value is not None}


def _merged(first: Mapping[str, Any], second: Mapping[str, Any]) -> Json:
    both = {key for key in second if isinstance(first.get(key), Mapping) and isinstance(second[key], Mapping)}
    return {**first, **second, **{key: _merged(first[key], second[key]) for key in both}}


class _Job:
    def __init__(self, options: Options, computes: bool = False) -> None:
        for key in options.keys() - Options.__annotations__.keys():
            raise TypeError(f"there is no option {key!r}; there are {', '.join(Options.__annotations__)}")
        if options.get("op") and options.get("kernel"):
            raise TypeError("choose one of op and kernel: an operator's tiling function picks its kernel")
        self.options = options
        self.session = Session(options.get("progress"))
        self.arrays: list[int] = []
        edits = _without_none({"values": options.get("fields"), "blocks": options.get("blocks")})
        setup = {
            "kernel": options.get("op") or options.get("kernel"),
            "chip": options.get("chip"),
            "edits": edits or None,
            **self.launch(options.get("launch")),
            **self._tensors(computes),
        }
        self.setup = _merged(_without_none(setup), options.get("setup") or {})

    def launch(self, launch: FilePath | Mapping[str, Any] | None) -> Json:
        if launch is None or isinstance(launch, Mapping):
            return _without_none({"launch": launch})
        name, content = os.fspath(launch), Path(launch).read_bytes()
        encoding = self.options.get("encoding")
        # The engine's reading gives the better message, and notices a repeated member.
        Session(progress=False).add_file(name, content, encoding)
        try:
            return {"launch": json.loads(content.decode(encoding) if encoding else content), "launch_name": name}
        except ValueError as error:
            raise Error(f"{name} is not a launch: {error}") from None

    def _tensor(self, name: str, tensor: Any) -> Any:
        if isinstance(tensor, (list, tuple)):
            return [self._tensor(f"{name}[{place}]", item) for place, item in enumerate(tensor)]
        if _is_description(tensor):
            return _described(name, tensor)
        self.arrays.append(self.session.add_array(name, tensor)["id"])
        return name

    def _side(self, key: str) -> Json:
        tensors: Any = self.options.get(key) or {}
        return {name: self._tensor(f"{key}.{name}", tensor) for name, tensor in tensors.items()}

    def _tensors(self, computes: bool) -> Json:
        if not _is_description(list((self.options.get("outputs") or {}).values())):
            raise TypeError('outputs takes text such as "float16:8x2048". Give an array in inputs or in expect')
        sides = {key: self._side(key) for key in ("inputs", "outputs", "expect")}
        settings = _without_none({key: self.options.get(key) for key in ("seed", "rtol", "atol")})
        shapes: Json = {"attrs": self.options.get("attrs")}
        data = None
        if computes or self.arrays or settings or sides["expect"]:
            data = {**{key: _without_none(side) for key, side in sides.items()}, **settings}
            sides = {key: {name: None for name in side if side[name] is None} for key, side in sides.items()}
        shapes.update(inputs=sides["inputs"], outputs=sides["outputs"])
        return {"data": data, "shapes": {key: value for key, value in shapes.items() if value} or None}

    def add(self, files: Files) -> FileSet:
        return FileSet(self.session, files, self.options.get("encoding"))

    def analyze(self, files: FileSet, analysis: str = "main", **own: Any) -> Report:
        setup = {**self.setup, **own}
        answer = self.session.request("analyze", analysis=analysis, files=files.ids + self.arrays, setup=setup)
        return Report(answer, self.session, analysis, files, setup)

    def step(self, progress: Progress, query: str, **members: Any) -> Json:
        self.session._overall = progress
        return self.session.request(query, **members)

    def end_steps(self) -> None:
        self.session._overall = None
        self.session._line.write("")


def analyze(*files: FilePath, **options: Unpack[Options]) -> Report:
    """Checks and times a kernel, a task graph or a profile. Values are computed if an input is an array."""
    job = _Job(options)
    return job.analyze(job.add(files))


def run(*files: FilePath, **options: Unpack[Options]) -> Outputs:
    """Computes a kernel's outputs. Raises RunError if it does not end, or if `expect` is not met."""
    __tracebackhide__ = True
    job = _Job(options, computes=True)
    return Outputs(job.analyze(job.add(files)))


def _with_arguments_of(giver: Json, taker: Json, shares_chip: bool) -> Json:
    """The taker keeps what its own files stated, and what belongs to its code."""
    blocks = {"blocks", "blocks_assumed"}
    taken = {"args", "partial"} | (blocks if taker.get("blocks_assumed") else set())
    withheld = {"branches", "entry"} | (blocks - taken) | (set() if shares_chip else {"chip"})
    kept = {key: value for key, value in taker.items() if key not in taken}
    return {**{key: value for key, value in giver.items() if key not in withheld}, **kept}


def _share_arguments(job: _Job, reports: list[Report], has_own_launch: list[bool]) -> None:
    """A side with no launch gets the other's arguments (docs/gates.md)."""
    if not all(it["subject"]["kind"] == "kernel" and "code" in it and it["run"].get("blocks") for it in reports):
        return
    launches = [job.session.request("launch", analysis=it._analysis) for it in reports]
    taker = int("found" in launches[1])
    giver = 1 - taker
    if "found" not in launches[taker] or has_own_launch[giver]:
        return
    shares_chip = "chip" not in job.setup and reports[0]["code"]["family"] == reports[1]["code"]["family"]
    given = launches[giver].get("found") or launches[giver]["launch"]
    launch = _with_arguments_of(given, launches[taker]["found"], shares_chip)
    own = {**reports[taker]._setup, "launch": launch}
    try:
        reports[taker] = job.analyze(reports[taker]._files, reports[taker]._analysis, **own)
    except Error as error:  # its first analysis stays, and the comparison says that the arguments differ
        if error.kind != "input":
            raise


def diff(
    old: Files,
    new: Files,
    *,
    old_launch: FilePath | Mapping[str, Any] | None = None,
    new_launch: FilePath | Mapping[str, Any] | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """Compares two builds or two launches: their times, their findings and, with arrays, their outputs."""
    job = _Job(options)
    before = job.analyze(job.add(old), "old", **job.launch(old_launch))
    files, own = job.add(new), job.launch(new_launch)
    # Two builds need not list their kernels in the same order.
    name = before.get("run", {}).get("kernel")
    if name and "host" not in before and not {"kernel", "subject", "launch"} & {*job.setup, *own}:
        subjects = job.session.request("files", files=files.ids)["subjects"]
        if len(subjects) > 1 and any(subject["id"].endswith(f"#{name}") for subject in subjects):
            own["kernel"] = name
    reports = [before, job.analyze(files, "new", **own)]
    _share_arguments(job, reports, [old_launch is not None, new_launch is not None])
    return Comparison(job.session.request("compare", old="old", new="new", format="text"), *reports)


def _axes(vary: Vary) -> list[Json]:
    if not isinstance(vary, Mapping):
        texts = [vary] if isinstance(vary, str) else vary or []
        vary = {field: values or None for field, _, values in (text.partition("=") for text in texts)}
    return [
        _without_none({"field": field, "values": v if v is None or isinstance(v, str) else ",".join(map(str, v))})
        for field, v in vary.items()
    ]


def sweep(*files: FilePath, vary: Vary = "blocks", **options: Unpack[Options]) -> Json:
    """Times a kernel over dimensions, attributes, fields or block counts, as `pipescope sweep --json` does."""
    job = _Job(options)
    job.analyze(job.add(files))
    plan = job.session.request("sweep_values", vary=_axes(vary))
    points: list[Json] = []
    for values in plan["grid"]:
        point = [{"field": axis["field"], "values": value} for axis, value in zip(plan["axes"], values)]
        points += job.step(Progress("Sweeping", len(points), len(plan["grid"])), "sweep", vary=point)["points"]
    job.end_steps()
    return {"field": plan["axes"][0]["field"], "axes": plan["axes"], "notes": plan["notes"], "points": points}


def tune(*files: FilePath, vary: Vary = None, **options: Unpack[Options]) -> Json:
    """Searches fields and the block count for the fastest sound launch, as `pipescope tune --json` does."""
    job = _Job(options)
    job.analyze(job.add(files))
    axes = _axes(vary)
    points: list[Json] = []
    while True:
        plan = job.session.request("tune", vary=axes, tried=points)
        following = plan.pop("next", None)
        if not following:
            job.end_steps()
            return {**plan, "points": points}
        for values in following:
            points.append(job.step(Progress("Points tried", len(points), 0), "tune_point", values=values))
