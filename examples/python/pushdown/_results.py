"""What the calls return. The fields are those of the command's JSON, where None stands for unknown."""

from dataclasses import dataclass, fields
from typing import Any, Literal, TypeVar

Severity = Literal["wrong-rows", "reads-more"]
T = TypeVar("T")


def made(kind: type[T], given: dict[str, Any], **parts: Any) -> T:
    untyped: Any = kind
    return kind(**{field.name: given[field.name] for field in fields(untyped) if field.name not in parts}, **parts)


@dataclass(frozen=True)
class Place:
    """Lines and columns count from 1."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int


@dataclass(frozen=True)
class Finding(Place):
    code: str
    severity: Severity
    message: str
    fix: str
    excerpt: str
    via: Place | None
    rewritten: str | None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: {self.severity} [{self.code}]: {self.message}"


@dataclass(frozen=True)
class Note:
    file: str
    message: str


@dataclass(frozen=True)
class Report:
    findings: list[Finding]
    notes: list[Note]
    other_files: list[str]
    views: int
    queries: int
    ignored: int
    accepted: int


@dataclass(frozen=True)
class Change:
    effect: Literal["better", "worse", "unknown"]
    message: str
    view: str | None
    file: str
    line: int
    column: int


@dataclass(frozen=True)
class Column:
    name: str
    type: str | None


@dataclass(frozen=True)
class Relation:
    name: str
    kind: str
    engine: str
    primary_key: list[str]
    sorting_key: list[str]
    partition_key: list[str]
    skip_indexes: list[str]
    columns: list[Column]
    problem: str | None


@dataclass(frozen=True)
class Read:
    """One scan of a table, and the indexes that a condition reaches there."""

    table: str
    final: bool
    in_subquery: bool
    minmax: bool | None
    partition: bool | None
    primary_key: bool | None
    skip_indexes: list[str] | None
    prewhere: bool | None
    search: Literal["none", "binary", "generic"] | None


@dataclass(frozen=True)
class QueryWarning:
    code: str
    severity: Severity
    message: str
    place: Place | None


@dataclass(frozen=True)
class Explanation:
    server_version: str
    reads: list[Read]
    warnings: list[QueryWarning]
    text: str
    json: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Rewrite:
    """`sql` is the query as it was written where no rule has fired."""

    sql: str
    rules: list[str]

    @property
    def changed(self) -> bool:
        return bool(self.rules)
