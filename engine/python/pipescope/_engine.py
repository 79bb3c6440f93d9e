"""The C library of pipescope.h, through ctypes, so that one wheel serves every version of Python."""

from __future__ import annotations

import ctypes
import functools
import json
import os
import sys
import threading
import time
import weakref
from collections.abc import Mapping
from ctypes import c_char_p, c_double, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import TYPE_CHECKING, Any, Callable, NamedTuple, Union

from . import _tensors

if TYPE_CHECKING:
    from numpy.typing import NDArray

BUILT = Path(__file__).with_name("built")
Json = dict[str, Any]

_ON_PROGRESS = ctypes.CFUNCTYPE(None, c_void_p, c_char_p, c_double, c_double)
_COLUMN_TYPES = {"u8": "<u1", "u16": "<u2", "u32": "<u4", "f64": "<f8"}
_POLL_SECONDS = 0.1
_QUIET_SECONDS = 0.5
_LENT_BYTES = 1 << 20  # a smaller tensor is copied, so that it does not keep a whole session alive


class Error(Exception):
    """The engine refused. `kind` is "input", "limit" or "memory"; `line` and `column` are a place in a text."""

    def __init__(self, message: str, answer: Json | None = None) -> None:
        super().__init__(message)
        answer = answer or {}
        self.kind: str = answer.get("failed", "input")
        self.line: int | None = answer.get("line")
        self.column: int | None = answer.get("column")
        self.is_foreign: bool = answer.get("is_foreign", False)


class Progress(NamedTuple):
    stage: str
    done: float
    total: float  # 0 if it is not known


ProgressChoice = Union[bool, Callable[[Progress], object], None]


def version() -> str:
    return (BUILT / "version").read_text().strip()


@functools.cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(str(BUILT / "libpipescope.so"))
    signatures: dict[str, list[Any]] = {
        "open": [c_void_p],
        "close": [None, c_void_p],
        "add_encoded_file": [c_char_p, c_void_p, c_char_p, c_char_p, c_size_t, c_char_p],
        "add_array": [c_char_p, c_void_p, c_char_p, c_char_p, c_char_p, c_void_p, c_size_t, c_int],
        "request": [c_char_p, c_void_p, c_char_p],
        "column": [c_void_p, c_void_p, c_size_t, ctypes.POINTER(c_size_t)],
        "on_progress": [None, c_void_p, _ON_PROGRESS, c_void_p],
        "cancel": [None, c_void_p],
    }
    for name, (result, *arguments) in signatures.items():
        function = getattr(library, f"pipescope_{name}")
        function.restype, function.argtypes = result, arguments
    return library


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} cannot be sent to the engine")


def _request_text(query: str, members: Json) -> bytes:
    given = {key: value for key, value in members.items() if value is not None}
    text = json.dumps({"query": query, **given, "columns": "binary"}, default=_plain, ensure_ascii=False)
    return text.encode(errors="replace")


class _Watch:
    """What the engine's thread and the caller's tell each other."""

    def __init__(self, handle: int) -> None:
        self.handle = handle
        self.latest: Progress | None = None
        self.is_cancelled = False

    def note(self, _user: int, stage: bytes, done: float, total: float) -> None:
        self.latest = Progress(stage.decode(errors="replace"), done, total)
        if self.is_cancelled:
            _library().pipescope_cancel(self.handle)


class _ProgressLine:
    def __init__(self) -> None:
        self.width = 0

    def __call__(self, progress: Progress) -> None:
        stage, done, total = progress
        self.write(f"{stage}: {done / total:.0%}" if total else f"{stage}: {done:,.0f}" if done else stage)

    def write(self, text: str) -> None:
        if text or self.width:
            print(f"\r{text:{self.width}}", end="" if text else "\r", file=sys.stderr, flush=True)
        self.width = len(text)


class Session:
    """Files, analyses and the requests of docs/api.md. Each thread should have its own."""

    def __init__(self, progress: ProgressChoice = None) -> None:
        self._handle = _library().pipescope_open()
        if not self._handle:
            raise MemoryError
        # At exit, a cancelled call may still be running.
        weakref.finalize(self, _library().pipescope_close, self._handle).atexit = False
        self._watch = _Watch(self._handle)
        self._callback = _ON_PROGRESS(self._watch.note)
        _library().pipescope_on_progress(self._handle, self._callback, None)
        self._lock = threading.Lock()
        self._borrowed: list[Any] = []
        if progress is None:
            progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        self._line = _ProgressLine()
        self._show = self._line if progress is True else progress or None
        self._next_shown = time.monotonic() + (_QUIET_SECONDS if progress is True else 0)
        self._overall: Progress | None = None  # of a series of requests

    def add_file(self, path: str, content: bytes | str, encoding: str | None = None) -> list[Json]:
        """Returns its entry, and those of the files inside it. `path` is only a name."""
        data = content.encode() if isinstance(content, str) else bytes(content)
        arguments = (os.fsencode(path), data, len(data), encoding.encode() if encoding else None)
        return list(self._call(_library().pipescope_add_encoded_file, *arguments)["files"])

    def add_array(self, path: str, tensor: Any) -> Json:
        """Borrows the elements for as long as the session lasts."""
        array, dtype = _tensors.elements_of(path, tensor)
        self._borrowed.append(array)
        described = (os.fsencode(path), dtype.encode(), str(list(array.shape)).encode())
        answer = self._call_here(_library().pipescope_add_array, *described, array.ctypes.data, array.nbytes, 1)
        return dict(answer["files"][0])

    def request(self, query: str, **members: Any) -> Json:
        """Members that are None are left out. Columns come as NumPy arrays, which are yours to keep."""
        return self._call(_library().pipescope_request, _request_text(query, members))

    def _result(self, name: str, place: int) -> NDArray[Any]:
        """A buffer after a run. A large one is the engine's own memory, so the analysis must not be replaced."""
        text = _request_text("tensor", {"name": name, "place": place})
        answer = self._call_here(_library().pipescope_request, text, may_lend=True)
        return _tensors.typed(answer["columns"]["elements"], answer["dtype"], answer["shape"])

    def _column(self, entry: Json, lends: bool) -> NDArray[Any]:
        import numpy as np

        size = c_size_t()
        address = _library().pipescope_column(self._handle, entry["index"], size)
        if not size.value:
            return np.empty(0, _COLUMN_TYPES[entry["type"]])
        memory: Any = (ctypes.c_char * size.value).from_address(address)
        memory.session = self
        array = np.frombuffer(memory, _COLUMN_TYPES[entry["type"]])
        return array if lends and size.value >= _LENT_BYTES else array.copy()

    def _read(self, text: bytes, may_lend: bool) -> Json:
        answer: Json = json.loads(text)
        if text.startswith(b'{"failed"'):
            raise Error(answer["error"], answer)
        if isinstance(answer.get("columns"), dict):
            lends = may_lend and answer["is_lasting"]
            answer["columns"] = {name: self._column(entry, lends) for name, entry in answer["columns"].items()}
        return answer

    def _call_here(self, function: Any, *arguments: Any, may_lend: bool = False) -> Json:
        """For a call that takes no time."""
        with self._lock:
            return self._read(function(self._handle, *arguments), may_lend)

    def _call(self, function: Any, *arguments: Any) -> Json:
        """Python takes signals only on its main thread and between its own steps, so the engine runs on another."""
        __tracebackhide__ = True
        outcome: list[Json | Exception] = []
        is_done = threading.Event()
        is_wanted = True

        def work() -> None:
            try:
                with self._lock:
                    self._watch.latest, self._watch.is_cancelled = None, False
                    if is_wanted:
                        outcome.append(self._read(function(self._handle, *arguments), may_lend=False))
            except Exception as error:
                outcome.append(error.with_traceback(None))
            finally:
                is_done.set()

        try:
            threading.Thread(target=work, name="pipescope", daemon=True).start()
            self._tell(self._overall)
            while not is_done.wait(_POLL_SECONDS):
                self._tell(self._overall or self._watch.latest)
        except BaseException:
            is_wanted, self._watch.is_cancelled = False, True
            self._line.write("")
            raise
        if not self._overall:
            self._line.write("")
        if isinstance(outcome[0], Exception):
            raise outcome.pop()  # type: ignore[misc]
        return outcome[0]

    def _tell(self, progress: Progress | None) -> None:
        if self._show and progress and time.monotonic() >= self._next_shown:
            self._next_shown = time.monotonic() + _POLL_SECONDS / 2
            self._show(progress)
