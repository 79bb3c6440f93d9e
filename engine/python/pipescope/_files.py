"""Adding files and folders to a session, by the rules of docs/inputs.md."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Union

from ._engine import Error, Json, Session

FilePath = Union[str, "os.PathLike[str]"]
Files = Union[FilePath, Sequence[FilePath]]

_SMALL_FILE_BYTES = 4 << 20
_START_BYTES = 64 << 10
_ENDINGS_OF_INPUTS = (".o", ".so", ".run", ".npubin", "launch.json")


def _files_below(folder: str) -> Iterator[str]:
    def refuse(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (os.path.join(parent, name) for name in names if not name.startswith("."))
        yield from (path for path in paths if os.path.isfile(path) or not os.path.exists(path))


def _is_large_tensor(path: str) -> bool:
    """Every binary format shows in its first bytes: those of a kernel or an archive are refused as cut short."""
    if os.path.getsize(path) <= _SMALL_FILE_BYTES or path.endswith(_ENDINGS_OF_INPUTS):
        return False
    with open(path, "rb") as file:
        start = file.read(_START_BYTES)
    try:
        kind = Session(progress=False).add_file(path, start)[0]["kind"]
    except Error:
        return False
    return kind == "npy" or (kind == "unknown" and b"\0" in start and start[:2] not in (b"\xff\xfe", b"\xfe\xff"))


class FileSet:
    """The files of one analysis, and why others were passed over."""

    def __init__(self, session: Session, files: Files, encoding: str | None) -> None:
        self.ids: list[int] = []
        self.passed_over: list[str] = []
        self._session, self._encoding = session, encoding
        self._named = [os.fspath(path) for path in ([files] if isinstance(files, (str, os.PathLike)) else files)]
        for path in self._named:
            if os.path.isdir(path):
                self._add_folder(path)
            else:
                self._add(path)

    def was_meant(self, unused: Json) -> bool:
        """Whether a file that no run uses is a gap in the checks. Folders and archives hold much else."""
        is_stray = unused["kind"] in ("unknown", "review")
        return not is_stray or unused["path"] in self._named or unused["path"].endswith(_ENDINGS_OF_INPUTS)

    def _add(self, path: str) -> None:
        self.ids.append(self._session.add_file(path, Path(path).read_bytes(), self._encoding)[0]["id"])

    def _add_folder(self, folder: str) -> None:
        earlier = len(self.ids)
        causes = []
        for path in sorted(_files_below(folder)):
            try:
                if not _is_large_tensor(path):
                    self._add(path)
            except (Error, OSError) as error:
                if isinstance(error, Error) and error.kind != "input":
                    raise
                causes.append(str(error))
                if not getattr(error, "is_foreign", False):
                    self.passed_over.append(str(error))
        if len(self.ids) == earlier:
            raise Error(causes[0] if causes else f"{folder} holds no file that can be read")
