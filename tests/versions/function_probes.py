"""What one engine says of its functions. Every probe is of a table without rows."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from engine import Engine, open_engine
from function_calls import COLUMNS, SCALARS, Call, attempts, is_harmless

BATCH = 64
KEY = [sample.column for sample in SCALARS]


@dataclass
class Answers:
    listed: dict[str, dict[str, Any]]  # The rows of system.functions, by name.
    combinators: list[str]
    types: dict[Call, str] = field(default_factory=dict)  # Of the calls that the engine takes.
    window_only: set[str] = field(default_factory=set)
    tried_on_key: set[str] = field(default_factory=set)
    followed: set[str] = field(default_factory=set)  # `f(key) > c` reaches the key.
    mapping_ranges: set[str] = field(default_factory=set)  # `x > c` reaches an index on `f(x)`.


def definitions(columns: Iterable[str]) -> str:
    return ", ".join(f"{name} {COLUMNS[name]}" for name in columns)


def sole_column(call: Call) -> str:
    columns = [argument for argument in call.arguments if argument in COLUMNS]
    return columns[0] if len(columns) == 1 else ""


def value_of(spelling: str) -> str:
    """Not 0 for a UInt8, as the engine reads `predicate > 0` as the predicate."""
    return "7" if "UInt8" in spelling else f"assumeNotNull(defaultValueOfTypeName($${spelling}$$))"


def batches(calls: Sequence[Call]) -> Iterator[Sequence[Call]]:
    return (calls[first : first + BATCH] for first in range(0, len(calls), BATCH))


def ask_in_batches(calls: Sequence[Call], ask: Callable[[Sequence[Call]], None]) -> None:
    """A statement costs ten times as much as a call in it. Calls that the engine refuses are left out."""
    pending = list(batches(calls))
    while pending:
        batch = pending.pop()
        try:
            ask(batch)
        except RuntimeError:
            step = 8 if len(batch) > 8 else 1
            if len(batch) > 1:
                pending += [batch[first : first + step] for first in range(0, len(batch), step)]


class Prober:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        wanted = "COLUMNS('^(name|alias_to|case_insensitive|is_aggregate|categories|deterministic|signature)$')"
        rows = engine.text(f"SELECT {wanted} FROM system.functions", "JSONEachRow").splitlines()
        combinators = engine.text("SELECT name FROM system.aggregate_function_combinators WHERE NOT is_internal")
        self.answers = Answers({row["name"]: row for row in map(json.loads, rows)}, combinators.split())
        engine.run("SET allow_suspicious_low_cardinality_types = 1, optimize_time_filter_with_preimage = 0")
        engine.run(f"CREATE TABLE bare ({definitions(COLUMNS)}) ENGINE = Memory")
        self.tables = 0
        self.asked: set[Call] = set()

    def indexed_table(self, key: str) -> str:
        """EXPLAIN shows the indexes only of a table that has a part, so this has one without rows."""
        self.tables += 1
        name = f"indexed{self.tables}"
        storage = f"ENGINE = MergeTree ORDER BY ({key}) SETTINGS remove_empty_parts = 0"
        self.engine.run(f"CREATE TABLE {name} ({definitions(KEY)}) {storage}")
        self.engine.run(f"INSERT INTO {name} (u8) VALUES (1)")
        self.engine.run(f"ALTER TABLE {name} DELETE WHERE 1 SETTINGS mutations_sync = 1")
        return name

    def describe(self, calls: Sequence[Call]) -> None:
        outputs = ", ".join(f"{call} AS x{i}" for i, call in enumerate(calls))
        lines = self.engine.text(f"DESCRIBE (SELECT {outputs} FROM bare)", "JSONCompactEachRow").splitlines()
        for call, line in zip(calls, lines, strict=True):
            self.answers.types[call] = re.sub(r"\n *", " ", json.loads(line)[1]).replace("( ", "(")

    def search_for_calls(self) -> None:
        """Finds calls that each harmless function takes."""
        taken: list[Call] = []
        for name, row in sorted(self.answers.listed.items()):
            if row["alias_to"] or not is_harmless(name, row["categories"]):
                continue
            if not row["is_aggregate"] and row["deterministic"] != 1:
                continue
            for lists in attempts(name, row["signature"], row["is_aggregate"]):
                taken += next((calls[1:] for calls in lists if self.takes(calls[0])), [])
        ask_in_batches(list(dict.fromkeys(taken)), self.describe)

    def takes(self, call: Call) -> bool:
        if call not in self.asked:
            self.asked.add(call)
            ask_in_batches([call], self.describe)
        return call in self.answers.types

    def find_windows(self) -> None:
        """Such a function refuses to give the result of an aggregation."""
        pending = {call.name: call for call in self.answers.types if self.answers.listed[call.name]["is_aggregate"]}

        def aggregate(calls: Sequence[Call]) -> None:
            try:
                self.engine.run(f"SELECT {', '.join(map(str, calls))} FROM bare", "Null")
            except RuntimeError as refusal:
                if len(calls) == 1 and "can only be used as a window function" in str(refusal):
                    self.answers.window_only.add(calls[0].name)
                raise

        ask_in_batches(list(pending.values()), aggregate)

    def find_followed(self) -> list[Call]:
        """Returns the calls of the functions that are."""
        types = self.answers.types
        table = self.indexed_table(", ".join(KEY))
        calls = [
            call
            for call in types
            if len(call.arguments) <= 2
            and sole_column(call) in KEY
            and not self.answers.listed[call.name]["is_aggregate"]
            and not re.match(r"Array|Tuple|Map|Agg|Point|Ring|Line|Multi|Poly|Geo|Variant|Dynamic", types[call])
        ]

        def explain(batch: Sequence[Call]) -> None:
            names = sorted({call.name for call in batch})
            bounds = (f"{call} > {value_of(types[call])}" for call in batch)
            plan = self.engine.text(f"EXPLAIN indexes = 1 SELECT 1 FROM {table} WHERE {' AND '.join(bounds)}", "TSVRaw")
            condition = re.search(r"Condition: (.*)", plan)
            if condition is None:
                raise RuntimeError("the filter was folded")
            shown = {name for name in names if names == [name] or re.search(rf"\b{name}\(", condition[1])}
            if condition[1] == "true":
                self.answers.tried_on_key.update(names)
            elif not shown:
                raise RuntimeError("a function is shown under another name")
            else:
                self.answers.followed |= shown
                self.answers.tried_on_key |= shown
                ask_in_batches([call for call in batch if call.name not in shown], explain)

        ask_in_batches(calls, explain)
        return [call for call in calls if call.name in self.answers.followed]

    def find_mapping_ranges(self, calls: Sequence[Call]) -> None:
        ranges = " AND ".join(f"{sample.column} > {sample.constant}" for sample in SCALARS)

        def index(batch: Sequence[Call]) -> None:
            if not (batch := [call for call in batch if call.name not in self.answers.mapping_ranges]):
                return
            table = self.indexed_table("")
            added = (f"ADD INDEX `{call.name} {i}` {call} TYPE minmax" for i, call in enumerate(batch))
            self.engine.run(f"ALTER TABLE {table} {', '.join(added)}")
            plan = self.engine.text(f"EXPLAIN indexes = 1 SELECT 1 FROM {table} WHERE {ranges}", "TSVRaw")
            self.answers.mapping_ranges.update(re.findall(r"Name: (\w+) \d", plan))

        indexable = [c for c in calls if not re.match("Nullable|Interval", self.answers.types[c])]
        ask_in_batches(sorted(indexable, key=lambda call: KEY.index(sole_column(call))), index)


def probe(version: str, calls: Sequence[Call]) -> Answers | None:
    """An engine that lists signatures is searched for calls. An older one is asked about those given, if any are."""
    with open_engine(version) as engine:
        prober = Prober(engine)
        if "signature" in prober.answers.listed["plus"]:
            prober.search_for_calls()
        elif not calls:
            return None
        ask_in_batches([call for call in calls if call.name in prober.answers.listed], prober.describe)
        prober.find_windows()
        prober.find_mapping_ranges(prober.find_followed())
        return prober.answers
