"""Which calls of a function an engine refuses for the number or the types of their arguments."""

import itertools
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum

from engine import Engine, open_engine
from function_calls import (
    PAIR,
    REALS,
    SCALARS,
    STRINGS,
    WORDS,
    Call,
    Parameter,
    Sample,
    is_harmless,
    split_outside_brackets,
)

MOST_COUNTED = 9  # A function that takes this many arguments, or one less, is taken to have no limit.


def scalars(*columns: str) -> list[Sample]:
    return [sample for column in columns for sample in SCALARS if sample.column == column]


# By their letters in functions/signature.hpp. A family is refused only if each of its samples is.
FAMILIES = {
    "i": [*scalars("u8", "u16", "u32", "u64", "i8", "i64"), Sample("i32", "Int32", "toInt32(1)")],
    "f": scalars("f64", "f32"),
    "c": scalars("money"),
    "s": scalars("s", "fs"),
    "d": scalars("d", "d32"),
    "t": scalars("ts", "t64"),
    "e": [Sample("label", "Enum8('a' = 1)", "CAST('a', 'Enum8(''a'' = 1)')")],
    "u": scalars("id"),
    "p": scalars("ip4", "ip6"),
    "a": [
        Sample("bytes", "Array(UInt8)", "[1]"),
        STRINGS,
        REALS,
        Sample("pairs", "Array(Tuple(Float64, Float64))", "[(1.5, 1.5)]"),
        Sample("lists", "Array(Array(UInt64))", "[[toUInt64(1)]]"),
    ],
    "m": [Sample("m", "Map(String, String)", "map('a', 'a')"), Sample("counts", "Map(UInt8, UInt8)", "map(1, 1)")],
    "r": [
        Sample("single", "Tuple(UInt8)", "tuple(1)"),
        PAIR,
        Sample("steps", "Tuple(IntervalDay)", "tuple(toIntervalDay(1))"),
        Sample("span", "Tuple(DateTime, DateTime)", "(toDateTime(9), toDateTime(9))"),
    ],
    "v": [Sample("step", "IntervalDay", "toIntervalDay(1)")],
}
LAMBDAS = ["x -> 1", "(x, y) -> 1", "(x, y, z) -> 1"]
SAMPLES = [sample for samples in FAMILIES.values() for sample in samples]
CONSTANT_OF = {sample.column: sample.constant for sample in SAMPLES}
FAMILY_OF = {sql: family for family, samples in FAMILIES.items() for s in samples for sql in (s.column, s.constant)}
FAMILY_OF |= dict.fromkeys(WORDS, "s") | dict.fromkeys(LAMBDAS, "l")
# The samples of function_calls.py that go by another name here.
RENAMED = {"numbers": "bytes", "INTERVAL 1 DAY": "toIntervalDay(1)"}

# What these take depends on both operands, so every pair of samples is tried.
OPERATORS = {"plus", "minus", "multiply", "divide", "intDiv", "modulo", "positiveModulo", "bitAnd", "bitOr", "bitXor"}
PARAMETERS = ["", "(1)", "('(?1)')"]  # Of an aggregate.


class Outcome(Enum):
    TAKEN = 0
    WRONG_COUNT = 1
    WRONG_TYPE = 2
    NOT_CONSTANT = 3  # Tells nothing of the types.
    OTHER = 4  # The types may be right, and a value wrong.


# The parser itself counts the arguments of `dateDiff` and a few more, so a syntax error (62) is among these.
OUTCOME_OF_CODE = dict.fromkeys((34, 35, 42, 62), Outcome.WRONG_COUNT)
OUTCOME_OF_CODE |= {43: Outcome.WRONG_TYPE, 44: Outcome.NOT_CONSTANT}

Outcomes = dict[Call, Outcome]


def families_in(call: Call) -> tuple[str, ...]:
    return tuple(FAMILY_OF[argument] for argument in call.arguments)


def typed_counts(outcomes: Outcomes) -> set[int]:
    """The numbers of arguments for which types are probed: the first few, as there is no end to them."""
    counts = {len(call.arguments) for call, outcome in outcomes.items() if outcome is Outcome.TAKEN}
    return counts & ({1, 2, 3} if 5 in counts else {1, 2, 3, 4})


class Judge:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        wanted = "COLUMNS('^(name|alias_to|is_aggregate|categories|signature)$')"
        rows = engine.text(f"SELECT {wanted} FROM system.functions", "JSONEachRow").splitlines()
        self.listed = {row["name"]: row for row in map(json.loads, rows)}
        engine.run(f"CREATE TABLE bare ({', '.join(f'{s.column} {s.type}' for s in SAMPLES)}) ENGINE = Memory")

    def outcome(self, name: str, call: Call) -> Outcome:
        """The name is not quoted, as the parser has forms of its own for some."""
        sql = f"DESCRIBE (SELECT {name}{call.parameters}({', '.join(call.arguments)}) FROM bare)"
        refusal = self.engine.refusal(sql)
        if not refusal:
            return Outcome.TAKEN
        code = re.match(r"Code: (\d+)", refusal)
        return OUTCOME_OF_CODE.get(int(code[1]) if code else 0, Outcome.OTHER)


def declared_calls(name: str, signature: str) -> Iterator[Call]:
    """Each form of a signature, with each number of its optional arguments, and each type that it names."""
    for form in filter(None, signature.split(" OR ")):
        listed = [text for text in split_outside_brackets(form.partition(" -> ")[0][1:-1], ",") if text != "..."]
        choices = [[RENAMED.get(s.column, s.column) for s in Parameter.parse(text).samples] for text in listed]
        for count in range(sum(not text.startswith("[") for text in listed), len(listed) + 1):
            first = Call(name, tuple(choice[0] for choice in choices[:count]))
            yield first
            yield from (first.with_argument(i, other) for i in range(count) for other in choices[i][1:])


@dataclass
class Search:
    """Finds calls that a function takes, and then changes them in one place at a time."""

    judge: Judge
    name: str
    parameters: str = ""
    outcomes: Outcomes = field(default_factory=dict)
    taken: dict[tuple[str, ...], Call] = field(default_factory=dict)  # One for each list of families.
    possible: set[tuple[int, int, str]] = field(default_factory=set)  # A count, a place and a family.

    def ask(self, *arguments: str) -> Outcome:
        call = Call(self.name, arguments, self.parameters)
        if call not in self.outcomes:
            self.outcomes[call] = self.judge.outcome(self.name, call)
            if self.outcomes[call] is Outcome.TAKEN:
                self.taken.setdefault(families_in(call), call)
            if self.outcomes[call] in (Outcome.TAKEN, Outcome.OTHER):
                self.possible |= {(len(arguments), i, family) for i, family in enumerate(families_in(call))}
        return self.outcomes[call]

    def ask_if_new(self, *arguments: str) -> None:
        if any((len(arguments), i, FAMILY_OF[sql]) not in self.possible for i, sql in enumerate(arguments)):
            self.ask(*arguments)

    def ask_with_words(self, *arguments: str) -> None:
        """A string may have to be constant, and a zone, a unit or a type."""
        if self.ask(*arguments) in (Outcome.TAKEN, Outcome.WRONG_COUNT):
            return
        constants = (*arguments[:1], *(CONSTANT_OF.get(sql, sql) for sql in arguments[1:]))
        worded = [tuple(word if sql == "'a'" else sql for sql in constants) for word in ["'a'", *WORDS]]
        worded.append(tuple(sql if i else "'day'" for i, sql in enumerate(worded[1])))
        for attempt in worded if "'a'" in constants else worded[:1]:
            if self.ask(*attempt) is Outcome.TAKEN:
                return

    def bases(self, count: int) -> list[tuple[str, ...]]:
        return [call.arguments for call in self.taken.values() if len(call.arguments) == count]

    def find_counts(self) -> None:
        for count in range(MOST_COUNTED + 1):
            is_near = count <= 2 or any(self.bases(count - less) for less in (1, 2))
            for column in ("u8", "s", "ts", "bytes") if is_near else ("u8",):
                self.ask(*[column] * count)
            for base in self.bases(count - 1)[:4]:
                for more in ("1", "'a'", *base[-1:]):
                    if len(self.bases(count)) < 4:
                        self.ask_with_words(*base, more)
            if not self.bases(count) and is_near and self.ask(*["u8"] * count) is not Outcome.WRONG_COUNT:
                for sample in SAMPLES:
                    self.ask(*[sample.column] * count)
            if 2 <= count <= 4 and re.match("array|map", self.name):
                self.ask(LAMBDAS[count - 2], *["bytes"] * (count - 1))

    def find_pairs(self) -> None:
        for left, right in itertools.product([FAMILIES[family][0] for family in "istamr"], repeat=2):
            self.ask_if_new(left.column, right.constant)
        for left, right in itertools.product(SAMPLES if self.name in OPERATORS else [], repeat=2):
            for pair in ((left.column, right.constant), (left.constant, right.column)):
                if (FAMILY_OF[left.column], FAMILY_OF[right.column]) not in self.taken:
                    self.ask(*pair)

    def find_types(self, count: int) -> None:
        for samples in FAMILIES.values():
            self.ask_if_new(*[samples[0].column] * count)
        for number in range(4):  # further bases turn up on the way
            for base in self.bases(count)[number : number + 1]:
                for place, samples in itertools.product(range(count), FAMILIES.values()):
                    is_constant = place > 0 or base[0] not in CONSTANT_OF
                    tried = [sample.constant if is_constant else sample.column for sample in samples]
                    tried.append(samples[0].column if is_constant else samples[0].constant)
                    for sql in tried[:1] if number > 0 else tried:
                        self.ask_if_new(*base[:place], sql, *base[place + 1 :])
                    if number == 0:  # arguments of one family may have to change together
                        self.ask_if_new(*(tried[0] if FAMILY_OF[b] == FAMILY_OF[base[place]] else b for b in base))

    def run(self) -> Outcomes:
        """Nothing if no call is found that the function takes."""
        for call in declared_calls(self.name, self.judge.listed[self.name]["signature"]):
            self.ask_with_words(*call.arguments)
        self.find_counts()
        if self.ask("u8", "u8") is not Outcome.WRONG_COUNT or self.bases(2):
            self.find_pairs()
        for count in sorted(typed_counts(self.outcomes)):
            self.find_types(count)
        return self.outcomes if self.taken else {}


@dataclass
class Findings:
    outcomes: dict[str, Outcomes]  # By the function's own name.
    spellings: dict[str, list[str]]


def search(version: str) -> Findings:
    """The engine must list signatures."""
    with open_engine(version) as engine:
        judge = Judge(engine)
        found = Findings({}, {})
        for name, row in sorted(judge.listed.items()):
            if row["alias_to"] or not (is_harmless(name, row["categories"]) or name == "arrayJoin"):
                continue
            attempts = (Search(judge, name, given).run() for given in (PARAMETERS if row["is_aggregate"] else [""]))
            if outcomes := next(filter(None, attempts), None):
                found.outcomes[name] = outcomes
                found.spellings[name] = [name, *(alias for alias, of in judge.listed.items() if of["alias_to"] == name)]
        return found


def ask_again(version: str, found: Findings) -> dict[str, Outcomes]:
    """What another engine says of the calls that were refused. A function that it lacks is left out."""
    with open_engine(version) as engine:
        judge = Judge(engine)
        answers: dict[str, Outcomes] = {}
        for name, outcomes in found.outcomes.items():
            refused = [call for call, outcome in outcomes.items() if outcome not in (Outcome.TAKEN, Outcome.OTHER)]
            # What is an alias now may have been a function of its own.
            own = [known for known in found.spellings[name] if not judge.listed.get(known, {"alias_to": 1})["alias_to"]]
            for known in own or [known for known in found.spellings[name] if known in judge.listed][:1]:
                answers.setdefault(name, {}).update({replace(c, name=known): judge.outcome(known, c) for c in refused})
        return answers
