"""Calls with which to probe a function: which functions may be called at all, and with which arguments."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

# Only functions of these categories are ever called, and only those that the engine calls deterministic. None of them
# reaches a network, a file, a dictionary or a process, sleeps, or fails on purpose.
HARMLESS_CATEGORIES = {
    *("Aggregate Functions", "Arithmetic", "Arrays", "Bit", "Bitmap", "Comparison", "Conditional", "Dates and Times"),
    *("Distance", "Encoding", "Encryption", "Financial", "Geo", "Geo Polygon", "Hash", "IP Address", "JSON", "Logical"),
    *("Map", "Mathematical", "Null", "Rounding", "String", "String Replacement", "String Search", "String Splitting"),
    *("Time Window", "Tuple", "Type Conversion", "ULID", "URL", "UUID"),
}
HARMLESS_OTHERS = re.compile(
    r"MAC\w+|_CAST|bar|caseWithExpression|color\w+|countDigits|finalizeAggregation|formatReadable\w+|getSubcolumn"
    r"|iceberg\w+|identity|ignore|indexHint|materialize|normalized?Query\w*|parseReadableSize\w*|parseTimeDelta"
    r"|toTypeName|transform|variantElement|variantType"
)
# These read lists or schemas from files, look into the process, fail on purpose, draw random numbers, tell of a value's
# type or storage, take a set that is no value, or are experimental.
LEFT_OUT = re.compile(
    r"\w+SubdomainCustom\w*|format(Row\w*)|groupFormat|flameGraph|aggThrow|groupArraySample|random\w+|kql\w+"
    r"|timeSeries\w+|isNullable|timezoneOf|tupleNames"
    r"|JSON(Dynamic|SharedData)\w+|isDynamicElementInSharedData|estimateCompressionRatio|\w+IgnoreSet|\w*[nN]ullIn"
)


def is_harmless(name: str, category: str) -> bool:
    listed = category in HARMLESS_CATEGORIES or HARMLESS_OTHERS.fullmatch(name) is not None
    return listed and not LEFT_OUT.fullmatch(name)


@dataclass(frozen=True)
class Sample:
    """A column of the probed table, and a constant of the same kind."""

    column: str
    type: str
    constant: str


U8 = Sample("u8", "UInt8", "1")
U16 = Sample("u16", "UInt16", "toUInt16(1)")
U32 = Sample("u32", "UInt32", "toUInt32(1)")
U64 = Sample("u64", "UInt64", "toUInt64(1)")
I8 = Sample("i8", "Int8", "toInt8(1)")
I64 = Sample("i64", "Int64", "toInt64(1)")
F32 = Sample("f32", "Float32", "toFloat32(1)")
F64 = Sample("f64", "Float64", "1.5")
DECIMAL = Sample("money", "Decimal(18, 2)", "toDecimal64(1, 2)")
STRING = Sample("s", "String", "'a'")
FIXED = Sample("fs", "FixedString(16)", "toFixedString('a', 16)")
DATE = Sample("d", "Date", "toDate(9)")
DATE32 = Sample("d32", "Date32", "toDate32(9)")
TIME = Sample("ts", "DateTime('Asia/Tokyo')", "toDateTime(999999)")
TIME64 = Sample("t64", "DateTime64(3, 'Asia/Tokyo')", "toDateTime64(999999, 3)")
UUID = Sample("id", "UUID", "toUUID('00000000-0000-0000-0000-000000000001')")
IPV4 = Sample("ip4", "IPv4", "toIPv4('10.0.0.1')")
IPV6 = Sample("ip6", "IPv6", "toIPv6('::1')")
NUMBERS = Sample("numbers", "Array(UInt32)", "[1]")
REALS = Sample("reals", "Array(Float32)", "[toFloat32(1)]")
STRINGS = Sample("strings", "Array(String)", "['a']")
MAP = Sample("m", "Map(String, String)", "map('a', 'a')")
PAIR = Sample("pair", "Tuple(Float64, Float64)", "(1.5, 1.5)")
SCALARS = [U8, U16, U32, U64, I8, I64, F32, F64, DECIMAL, STRING, FIXED, DATE, DATE32, TIME, TIME64, UUID, IPV4, IPV6]
IN_DICTIONARY = [sample for sample in SCALARS if sample not in (DECIMAL, TIME64)]

COLUMNS = {sample.column: sample.type for sample in [*SCALARS, NUMBERS, REALS, STRINGS, MAP, PAIR]}
COLUMNS |= {f"null_{sample.column}": f"Nullable({sample.type})" for sample in SCALARS}
COLUMNS |= {f"low_{sample.column}": f"LowCardinality({sample.type})" for sample in IN_DICTIONARY}

# What to pass for the words of a signature in system.functions.
SAMPLES = {sample.type.partition("(")[0]: [sample] for sample in [*SCALARS, MAP, PAIR]} | {
    "Any": [U32, STRING, F64, TIME],
    "Array": [NUMBERS, STRINGS, REALS],
    "Array(String)": [STRINGS],
    "DateOrDateTime": [TIME, DATE, TIME64, DATE32],
    "Float": [F64, F32],
    "Int": [I64, I8],
    "Integer": [U8, I64],
    "Interval": [Sample("", "IntervalDay", "INTERVAL 1 DAY")],
    "Function": [Sample("", "", "x -> 1")],
    "NativeFloat": [F64, F32],
    "NativeInt": [I64, I8],
    "NativeInteger": [U8, I64],
    "NativeNumber": [U8, I64, F32],
    "NativeUInt": [U8, U64],
    "Number": [U8, I64, F32, DECIMAL],
    "StringOrFixedString": [STRING, FIXED],
    "UInt": [U8, U64],
}
ANY_TYPE = [U32, I8, F32, F64, DECIMAL, STRING, DATE, TIME64, NUMBERS]
WORDS = ["'UTC'", "'day'", "'UInt64'"]  # A string may have to be a zone, a unit or a type.

# For the functions without a signature.
SCALAR_ARGUMENTS = [("s",), ("i64",), ("ts", "'UTC'")]
AGGREGATE_ARGUMENTS = [("u32",), ("u32", "u32"), (), ("u8", "u8"), ("u32", "u8", "u8")]


@dataclass(frozen=True)
class Call:
    name: str
    arguments: tuple[str, ...]
    parameters: str = ""

    def __str__(self) -> str:
        return f"`{self.name}`{self.parameters}({', '.join(self.arguments)})"

    def with_argument(self, place: int, argument: str) -> "Call":
        return replace(self, arguments=(*self.arguments[:place], argument, *self.arguments[place + 1 :]))

    def with_word(self, word: str) -> "Call":
        return replace(self, arguments=tuple(word if given == STRING.constant else given for given in self.arguments))

    def has_column(self, prefix: str) -> bool:
        return any(argument.startswith(prefix) for argument in self.arguments)


def split_outside_brackets(text: str, separator: str) -> list[str]:
    parts = [""]
    for piece in text.split(separator):
        is_open = parts[-1].count("(") > parts[-1].count(")")
        parts[-1:] = [parts[-1] + separator + piece] if is_open else [parts[-1], piece]
    return [part.strip() for part in parts[1:] if part.strip()]


@dataclass(frozen=True)
class Parameter:
    samples: list[Sample]
    is_optional: bool

    @staticmethod
    def parse(text: str) -> "Parameter":
        words = re.sub(r"^\[?(const )?(\w+ : |\w+ (?=\w))?|\]$|MaybeNullable\(", "", text)
        samples: list[Sample] = []
        for word in words.split(" | "):
            samples += SAMPLES.get(word) or SAMPLES.get(re.split(r"\W", word)[0], [])
        samples = samples[:4] or SAMPLES["Any"]
        if "const " in text or not samples[0].column:
            return Parameter(samples, text.startswith("[")).as_constant()
        return Parameter([sample for sample in samples if sample.column], text.startswith("["))

    def as_constant(self) -> "Parameter":
        return replace(self, samples=[replace(self.samples[0], column=self.samples[0].constant)])


def wrapped(call: Call) -> Iterator[Call]:
    """The call with a Nullable column in each place in turn, and with a LowCardinality one in the first."""
    for place, argument in enumerate(call.arguments):
        for prefix in ("null_", "low_") if place == 0 else ("null_",):
            if prefix + argument in COLUMNS:
                yield call.with_argument(place, prefix + argument)


def calls_of(name: str, parameters: list[Parameter]) -> list[Call]:
    """Varies one argument at a time, beside columns and beside constants."""
    columns = Call(name, tuple(one.samples[0].column for one in parameters))
    calls = [columns, *(call for call in wrapped(columns) if not call.has_column("low_"))]
    for place, one in enumerate(parameters):
        calls += [columns.with_argument(place, sample.column) for sample in one.samples[1:]]
    if parameters and columns.arguments[0] in COLUMNS:
        single = Call(name, (columns.arguments[0], *(one.samples[0].constant for one in parameters[1:])))
        calls += [*wrapped(single), *(single.with_argument(0, sample.column) for sample in parameters[0].samples)]
    return list(dict.fromkeys(calls))


def attempts(name: str, signature: str, is_aggregate: bool) -> Iterator[list[list[Call]]]:
    """For each form of a function, lists of calls. The first list whose first call the engine takes is the one."""
    if not signature:
        tried = AGGREGATE_ARGUMENTS if is_aggregate else SCALAR_ARGUMENTS
        guesses = itertools.product(("", "(1)") if is_aggregate else ("",), tried)
        yield [variations(Call(name, arguments, parameters)) for parameters, arguments in guesses]
        return
    for form in signature.split(" OR ")[:3]:
        listed = split_outside_brackets(form.partition(" -> ")[0][1:-1], ",")
        parameters = [Parameter.parse(text) for text in listed if text != "..." or len(listed) <= 2]
        parameters = parameters[:1] + [one for one in parameters[1:] if not one.is_optional]
        if listed[1:] == ["..."]:
            parameters = parameters[:1] * 2
        with_constants = parameters[:1] + [one.as_constant() for one in parameters[1:]]
        with_strings = [replace(one, samples=[STRING]) if STRING in one.samples else one for one in parameters]
        lists = [calls_of(name, variant) for variant in (parameters, with_constants, with_strings)]
        yield lists + [[call.with_word(word) for call in lists[0]] for word in WORDS]


def variations(call: Call) -> list[Call]:
    """A guess with other types: in the first place, and in all that had the type of the first."""
    calls = [call, *wrapped(call)]
    for sample in ANY_TYPE if call.arguments else []:
        alike = tuple(sample.column if argument == call.arguments[0] else argument for argument in call.arguments)
        calls += [call.with_argument(0, sample.column), replace(call, arguments=alike)]
    return list(dict.fromkeys(calls))
