"""Explains, rewrites and lints ClickHouse SQL by what the engine's indexes will do with it.

Catalogs and profiles never change and may be shared by threads. Each call releases the GIL while it works.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from . import _core
from ._results import Change, Column, Explanation, Finding, Note, Place, QueryWarning, Read, Relation, Report, Rewrite
from ._results import made as _made

__all__ = [
    "Catalog",
    "Change",
    "Column",
    "Error",
    "Explanation",
    "Finding",
    "Note",
    "Place",
    "Profile",
    "QueryWarning",
    "Read",
    "Relation",
    "Report",
    "Rewrite",
    "diff",
    "lint",
]
__version__: str = _core.version

_Path = str | PathLike[str]
_Paths = _Path | Iterable[_Path]


class Error(ValueError):
    """Bad input. Its text is the whole diagnostic. `line` is 0 where it has no place."""

    def __init__(self, diagnostic: str, cause: str = "", file: str = "", line: int = 0, column: int = 0) -> None:
        super().__init__(diagnostic)
        self.cause = cause or diagnostic
        self.file = file
        self.line = line
        self.column = column


def _paths(given: _Paths) -> list[_Path]:
    return [given] if isinstance(given, str | PathLike) else list(given)


def _names(given: Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def _version(given: str) -> tuple[int, int]:
    if not (parts := re.fullmatch(r"(\d\d)\.(\d\d?)(\.\d+)*(-lts|-stable)?", given)):
        raise Error(f"a version is written as 26.3, and a range of them as 25.8..26.7, not `{given}`")
    return int(parts[1]), int(parts[2])


def _place(given: dict[str, Any] | None) -> Place | None:
    return _made(Place, given) if given else None


def _report(text: str) -> Report:
    given = json.loads(text)
    findings = [_made(Finding, one, via=_place(one["via"])) for one in given["findings"]]
    return _made(Report, given, findings=findings, notes=[_made(Note, one) for one in given["notes"]])


class Profile:
    """The server that verdicts and rewrites are for. `calibration` is a file of what `pushdown calibrate` printed."""

    def __init__(
        self,
        server_version: str | None = None,
        settings: Mapping[str, str | int | float] | None = None,
        *,
        calibration: _Path | None = None,
        enable: Iterable[str] = (),
        disable: Iterable[str] = (),
        inline_views: bool = False,
        lookup_limit: int | None = None,
    ) -> None:
        if calibration is not None and server_version is not None:
            raise Error("a calibration names its version, so server_version cannot go with it")
        core = _core.Profile() if calibration is None else _core.Profile.calibrated(Path(calibration).read_text())
        if server_version is not None:
            first, _, last = server_version.partition("..")
            core = core.versions(_version(first), _version(last or first))
        for name, value in (settings or {}).items():
            core = core.set(name, str(int(value) if isinstance(value, bool) else value))
        for rule in _names(enable):
            core = core.enable(rule)
        for rule in _names(disable):
            core = core.disable(rule)
        if lookup_limit is not None:
            core = core.lookup_limit(lookup_limit)
        self._core = core.inline_views(inline_views)


def _core_of(profile: Profile | None) -> _core.Profile:
    return (profile or Profile())._core


class Catalog:
    """The tables and views that some SQL leaves standing."""

    def __init__(self, core: _core.Catalog) -> None:
        self._core = core

    @classmethod
    def from_text(cls, sql: str, *, database: str = "") -> Catalog:
        return cls(_core.Catalog.from_text(sql, database))

    @classmethod
    def from_files(cls, places: _Paths, *, database: str = "") -> Catalog:
        """Each place is a file or a directory of migrations."""
        return cls(_core.Catalog.from_files(_paths(places), database))

    @property
    def relations(self) -> list[Relation]:
        given = json.loads(self._core.relations())["relations"]
        return [_made(Relation, one, columns=[_made(Column, column) for column in one["columns"]]) for one in given]

    def explain(self, sql: str, profile: Profile | None = None) -> Explanation:
        document, text = self._core.explain(sql, _core_of(profile))
        given = json.loads(document)
        reads = [_made(Read, one) for one in given["reads"]]
        warnings = [_made(QueryWarning, one, place=_place(one["place"])) for one in given["warnings"]]
        return _made(Explanation, given, reads=reads, warnings=warnings, text=text, json=document)

    def rewrite(self, sql: str, profile: Profile | None = None) -> Rewrite:
        """The query to send: it returns the same rows, and is changed only where the engine then reads less."""
        return Rewrite(*self._core.rewrite(sql, _core_of(profile)))

    def lint(self, sql: str | None = None, profile: Profile | None = None) -> list[Finding]:
        """The findings of a query, which may have a client's placeholders. Without one, those of all views."""
        return _report(self._core.lint(sql, _core_of(profile))).findings


def lint(
    paths: _Paths = (),
    *,
    schema: _Paths = (),
    dbt: _Paths = (),
    database: str = "",
    exclude: Iterable[str] = (),
    ignore: Iterable[str] = (),
    baseline: _Path | None = None,
    profile: Profile | None = None,
) -> Report:
    """What `pushdown lint --no-config` does."""
    places = _paths(paths), _paths(schema), _paths(dbt)
    return _report(_core.lint(*places, database, _names(exclude), _names(ignore), baseline, _core_of(profile)))


def diff(
    paths: _Paths = (), *, before: _Paths, after: _Paths, database: str = "", profile: Profile | None = None
) -> list[Change]:
    """What a change of schema does to its views, and to the queries in `paths`."""
    given = json.loads(_core.diff(_paths(before), _paths(after), _paths(paths), database, _core_of(profile)))
    return [_made(Change, one) for one in given["changes"]]
