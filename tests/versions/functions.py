"""Writes include/pushdown/versions/functions.hpp from what the engines of engines.txt say of their functions.

usage: functions.py
"""

import hashlib
import pickle
import re
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from engine import CACHE, WHEELS
from function_calls import COLUMNS, Call, is_harmless
from function_probes import Answers, probe

HEADER = Path(__file__).parents[2] / "include/pushdown/versions/functions.hpp"

DEFAULT_VERSION = "26.7"  # The one that verdicts are for, unless another is named.

# Listed as a function of its own, but it calls itself by the other's name.
UNLISTED_ALIASES = {"DATE": "toDate"}

SIMPLE_TYPE = re.compile(r"U?Int\d+|Float(32|64)|Date|Date32|String|UUID|IPv[46]")


@dataclass(frozen=True)
class Facts:
    """What `measured` in plan/function.hpp makes an entry of."""

    kind: str
    determinism: str = "unknown"
    rule: str = "unknown"
    result: str = ""
    to_engine: str = "unknown"
    follows_otherwise: int = 0
    maps_otherwise: int = 0
    name: str = ""

    def __str__(self) -> str:
        return (
            f"measured(function_kind::{self.kind}, determinism::{self.determinism}, result_rule::{self.rule}, "
            f"{self.result or 'types::unknown'}, monotonicity::{self.to_engine}, "
            f"{self.follows_otherwise}, {self.maps_otherwise}" + (f', "{self.name}")' if self.name else ")")
        )


def spelled_in_cpp(result: str) -> str:
    """Empty for a type that depends on more than the function, as a time does on its zone, or that is rare."""
    if SIMPLE_TYPE.fullmatch(result):
        return f"types::{result.lower()}"
    if re.fullmatch(r"FixedString\(\d+\)", result):
        return f'type{{"{result}", type_family::fixed_string}}'
    if re.fullmatch(r"Tuple\([\w, ]+\)", result):
        return f'type{{"{result}", type_family::tuple}}'
    if wrapper := re.fullmatch(r"(Array|Nullable)\((.*)\)", result):
        inner = spelled_in_cpp(wrapper[2])
        return inner and inner + (".array()" if wrapper[1] == "Array" else ".or_null()")
    return ""


def predicted(rule: str, fixed: str, call: Call, is_scalar: bool) -> str:
    """What functions/result_type.hpp makes of a rule."""
    result = fixed or COLUMNS.get(re.sub("^(null|low)_", "", call.arguments[0]), "")
    if rule == "never_null" or re.match("Array|Tuple|Map", result):
        return result
    if call.has_column("null_") and rule != "defaulted" and not result.startswith("Nullable"):
        result = f"Nullable({result})"
    return f"LowCardinality({result})" if call.has_column("low_") and is_scalar and rule != "parsed" else result


def declared_results(row: dict[str, Any]) -> set[str]:
    """What the signature says that a function returns, if there is one; NULL and Nullable aside."""
    forms = [form.partition(" -> ")[2] for form in row.get("signature", "").split(" OR ") if form]
    return {without_nullable(form) for form in forms} - {"NULL"}


def without_nullable(result: str) -> str:
    return re.sub(r"^(Maybe)?Nullable\((.*)\)$", r"\2", result)


def result_rule(row: dict[str, Any], seen: set[tuple[Call, str]]) -> tuple[str, str]:
    """The first rule that gives every type that was seen, and that the function's signature does not gainsay."""
    results = {result for call, result in seen if not call.has_column("null_") and not call.has_column("low_")}
    declared = declared_results(row)
    takes_scalars = any(f"null_{argument}" in COLUMNS for call, _ in seen for argument in call.arguments)
    candidates = []
    if len(results) == 1 and (fixed := min(results)) and spelled_in_cpp(fixed):
        is_declared = declared <= {without_nullable(fixed)} or (declared == {"T"} and fixed == "String")
        # Arrays and the like are never Nullable. Else it must have been seen what NULL does.
        if is_declared and (not takes_scalars or "(" in fixed or any(call.has_column("null_") for call, _ in seen)):
            candidates = [(rule, fixed) for rule in ("fixed", "never_null", "parsed", "defaulted")]
    if len(results) > 1 and declared <= {"T", "Array(T)"} and all(call.arguments for call, _ in seen):
        candidates = [("first", "")]
    for rule, fixed in candidates:
        if all(predicted(rule, fixed, call, not row["is_aggregate"]) == result for call, result in seen):
            return rule, spelled_in_cpp(fixed)
    return "unknown", ""


def number_of(version: str) -> int:
    year, month = version.split(".")
    return int(year) * 100 + int(month)


class Table:
    """What the versions agree on. They come oldest first."""

    def __init__(self, versions: dict[str, Answers]) -> None:
        self.versions = versions
        self.rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self.seen: dict[str, set[tuple[Call, str]]] = defaultdict(set)
        for answers in versions.values():
            for name, row in answers.listed.items():
                self.rows[name].append(row)
            for call, result in answers.types.items():
                self.seen[call.name].add((call, result))

    def original(self, name: str) -> str:
        """By the newest version that has the name: a function may be renamed, and its old name kept as an alias."""
        target: str = UNLISTED_ALIASES.get(name) or self.rows[name][-1]["alias_to"]
        return self.original(target) if target in self.rows else name

    def spelling(self, name: str) -> str:
        """As `function_name` in functions/measured.hpp reads it."""
        if not any(row["case_insensitive"] for row in self.rows[name]):
            return "="
        return ">" if self.rows[name][-1]["alias_to"] else "~"

    def on_keys(self, name: str, holds: Callable[[Answers], bool]) -> tuple[bool, int]:
        """The answer of the default version, and a bit for each version that gives the other."""
        tried = {version: holds(answers) for version, answers in self.versions.items() if name in answers.tried_on_key}
        usual = tried.get(DEFAULT_VERSION, any(tried.values()))
        return usual, sum(1 << i for i, version in enumerate(self.versions) if tried.get(version, usual) != usual)

    def facts(self, name: str) -> Facts:
        row = self.rows[name][-1]
        everywhere = self.versions.values()
        is_window = any(name in answers.window_only for answers in everywhere)
        kind = "window" if is_window else "aggregate" if row["is_aggregate"] else "scalar"

        # Older versions do not tell. Nor does any of an aggregate, which must at least have proved to be one.
        told = {listed["deterministic"] for listed in self.rows[name] if listed.get("deterministic") is not None}
        is_pure = bool(self.seen[name]) if row["is_aggregate"] else told == {1}
        if not is_pure or not is_harmless(name, row["categories"]):
            return Facts(kind)
        rule, result = result_rule(row, self.seen[name])
        if row["is_aggregate"]:
            return Facts(kind, "pure", rule, result, "none")

        is_followed, follows_otherwise = self.on_keys(name, lambda answers: name in answers.followed)
        maps_ranges, maps_otherwise = self.on_keys(name, lambda answers: name in answers.mapping_ranges)
        is_tried = any(name in answers.tried_on_key for answers in everywhere)
        to_engine = "always" if maps_ranges else "followed" if is_followed else "none" if is_tried else "unknown"
        return Facts(kind, "pure", rule, result, to_engine, follows_otherwise, maps_otherwise)


def hash_of(name: str) -> int:
    """As `text` in support/text.hpp."""
    result = 0
    for letter in name.encode():
        result = (result ^ (letter | 0x20)) * 16777619 % 2**32
    return result


def slots_for(records: dict[str, str]) -> list[int]:
    """Where the record of each name starts, counted from 1."""
    slots = [0] * (2 * len(records) + 1)
    start = 1
    for name, record in records.items():
        slot = hash_of(name) % len(slots)
        while slots[slot] != 0:
            slot = (slot + 1) % len(slots)
        slots[slot] = start
        start += len(record)
    return slots


def literal(pieces: list[str], prefix: str = "") -> str:
    """One string over many lines. The compiler reads it ten times as fast as an array."""
    lines = [""]
    for piece in pieces:
        if len(lines[-1]) + len(piece) > 112:
            lines.append("")
        lines[-1] += piece
    return "\n".join(f'    {prefix}"{line}"' for line in lines)


def header(table: Table) -> str:
    names = sorted(table.rows)
    aliased = {table.original(name) for name in names if table.original(name) != name}
    entries: dict[Facts, int] = {}
    records = {}
    for name in names:
        original = table.original(name)
        facts = table.facts(original)
        if original in aliased and facts.kind == "scalar" and facts.determinism == "pure":
            facts = replace(facts, name=original)
        entry = entries.setdefault(facts, len(entries))
        records[name] = f"{name}:{entry:03}{table.spelling(name)}{original if original != name else ''} "
    slots = [f"\\x{start:x}" for start in slots_for(records)]
    combinators = {name for answers in table.versions.values() for name in answers.combinators}
    numbered = "\n".join(f"    /* {number} */ {facts}," for facts, number in entries.items())
    return f"""\
// Generated by tests/versions/functions.py. Do not edit.
// From ClickHouse {", ".join(table.versions)}.
#pragma once

#include "pushdown/plan/function.hpp"

/// The functions of all these versions, and what was measured of them. See docs/functions.md.
namespace pushdown::detail::measured_functions {{
// clang-format off

/// Suffixes that make one aggregate of another, the longest first.
inline constexpr text combinators[] = {{
    {", ".join(f'"{name}"' for name in sorted(combinators, key=lambda name: (-len(name), name)))},
}};

/// Functions of which the same is known share an entry, as each costs the compiler. One that may stand in a key under
/// several names has its own.
inline constexpr function entries[] = {{
{numbered}
}};

/// `name:` and its entry, how it may be spelled, and for an alias its original. See `function_name`.
inline constexpr const char* names =
{literal(list(records.values()))};

/// Open addressing by the hash of `text`: where a name starts in `names`, counted from 1.
inline constexpr unsigned slot_count = {len(slots)};
inline constexpr const char32_t* slots =
{literal(slots, "U")};

// clang-format on
}}  // namespace pushdown::detail::measured_functions
"""


def remembered_probe(version: str, calls: list[Call]) -> Answers | None:
    """An engine takes 10 to 30 seconds, so its answers are kept until its wheel or the probes change."""
    probes = [Path(__file__).with_name(name).read_text() for name in ("function_calls.py", "function_probes.py")]
    digest = hashlib.sha256(repr((WHEELS[version], probes, calls)).encode()).hexdigest()
    kept = CACHE.with_name("functions") / f"{digest}.pickle"
    if not kept.exists():
        answers = probe(version, calls)
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.with_suffix(".part").write_bytes(pickle.dumps(answers))
        kept.with_suffix(".part").rename(kept)
    loaded: Answers | None = pickle.loads(kept.read_bytes())
    return loaded


def measure() -> dict[str, Answers]:
    versions = sorted(WHEELS, key=number_of)
    with ProcessPoolExecutor(max_tasks_per_child=1) as pool:  # a process can load one version only

        def ask(which: list[str], calls: list[Call]) -> dict[str, Answers]:
            answers = pool.map(remembered_probe, which, [calls] * len(which))
            return {version: found for version, found in zip(which, answers, strict=True) if found}

        searched = ask(versions, [])
        calls = list(next(iter(searched.values())).types)
        return ask([version for version in versions if version not in searched], calls) | searched


if __name__ == "__main__":
    HEADER.write_text(header(Table(measure())))
