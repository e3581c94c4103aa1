#pragma once

#include <fmt/format.h>
#include <rapidcheck.h>

#include <initializer_list>
#include <string>
#include <vector>

/// Random tables, views over them, and queries. Each choice is RapidCheck's, and shrinks towards its first option.
namespace rules::generator {

inline int below(int count) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, count)); }
inline bool one_in(int count) { return below(count) == count - 1; }

inline std::string one_of(std::initializer_list<std::string_view> options) {
    return std::string{options.begin()[below(static_cast<int>(options.size()))]};
}

inline std::string a_number() {
    return one_of({"3", "0", "1", "2", "5", "7", "11", "12", "30", "255", "300", "-1", "-4"});
}
inline std::string a_text() { return one_of({"'ab'", "''", "'a'", "'Ab'", "'abc'", "'b%'", "'b'", "'7'", "'a\\\\'"}); }
inline std::string a_day() {
    return one_of({"'2026-03-29'", "'2026-03-28'", "'2026-03-30'", "'2026-01-31'", "'2026-02-28'", "'2025-12-31'",
                   "'2026-04-01'", "'1970-01-01'", "'1970-01-05'", "'2105-12-31'"});
}
inline std::string a_moment() {
    return one_of({"'2026-03-29 12:00:00'", "'2026-03-29 00:00:00'", "'2026-03-28 23:00:00'", "'2026-03-29 03:30:00'",
                   "'2026-02-28 12:00:00'", "'2026-01-01 00:00:00'"});
}

/// CREATE and INSERT statements. Every row has a version `v` of its own, and most keys have several.
inline std::string a_table(std::string_view name, bool& folds) {
    const std::string ts = one_of({"DateTime('UTC')", "DateTime('Europe/Berlin')", "DateTime", "DateTime64(3, 'UTC')",
                                   "DateTime('America/Sao_Paulo')"});
    const std::string d = one_of({"Date", "Date", "Date", "Date32"});
    const std::string engine = one_of({"ReplacingMergeTree(v)", "MergeTree", "ReplacingMergeTree(v)", "MergeTree",
                                       "CollapsingMergeTree(sign)", "SummingMergeTree(n)"});
    folds = engine != "MergeTree";
    std::string script = fmt::format(
        "CREATE OR REPLACE TABLE {} (id {}, d {}, ts {}, s {}, n {}, f Float64, tags Array(String), note String, "
        "sign Int8, v UInt32{}) ENGINE = {} PARTITION BY {} ORDER BY {} "
        "SETTINGS index_granularity = 4, allow_nullable_key = 1;\nSYSTEM STOP MERGES;\n",
        name, one_of({"UInt32", "Int64", "Nullable(UInt32)", "UInt8"}), d, ts,
        one_of({"String", "LowCardinality(String)"}), engine[0] == 'S' ? "Int32" : one_of({"Nullable(Int32)", "Int16"}),
        one_of({"", ", INDEX i lower(s) TYPE bloom_filter GRANULARITY 1", ", INDEX i n TYPE minmax GRANULARITY 1",
                ", INDEX i tags TYPE bloom_filter GRANULARITY 1",
                ", INDEX i s TYPE ngrambf_v1(2, 256, 2, 0) GRANULARITY 1"}),
        engine, one_of({"tuple()", "toYYYYMM(d)", "toYYYYMM(ts)", "toDate(ts)", "d", "length(s)"}),
        one_of({"id", "(id, d)", "(d, id)", "(id, toDate(ts))", "(toStartOfHour(ts), id)", "(ts, id)", "(s, id)",
                "(lower(s), d)", "(cityHash64(id), s)", "(toYYYYMM(d), id)", "(id, f)"}));
    const int salt = below(1000);
    for (int part = 0; part < 2; ++part)
        script += fmt::format(
            "INSERT INTO {0} WITH (k -> cityHash64(number, k, {1})) AS h SELECT nullIf(h(1) % 13, 12), "
            "toDate32(['2026-03-28', '2026-03-29', '2026-03-30', '2026-01-31', '2026-02-28', '1970-01-02', '{3}'][h(2) "
            "% 7 + 1]), "
            "toDateTime64(['2026-03-28 21:00:00', '2026-03-29 00:30:00', '2026-03-29 20:59:59.5', '2025-12-31 "
            "22:00:00', "
            "'{4}'][h(3) % 5 + 1], 3, 'UTC') + h(4) % 3 * 7200, ['ab', 'Ab', 'abc', 'b%', 'b', '', '7', 'a\\\\'][h(5) "
            "% 8 + 1], "
            "nullIf(toInt32(h(6) % 14) - 4, 9), [0, -0., 1.5, nan][h(7) % 4 + 1], arraySlice(['a', 'b', 'ab'], h(8) % "
            "4 + 1), "
            "toString(number), if(h(9) % 5 = 0, -1, 1), number FROM numbers({2}, 40);\n",
            name, salt, part * 40, d == "Date" ? "2149-06-05" : "2205-09-01",
            ts.starts_with("DateTime64") ? "2205-09-01 10:00:00" : "1970-01-01 01:00:00");
    return script;
}

inline std::string a_comparison() { return one_of({"=", "<", ">=", ">", "<=", "=", "!="}); }

inline std::string a_test_of(const std::string& subject, std::string (*constant)()) {
    const std::string first = constant();
    switch (below(6)) {
    case 4: return fmt::format("{} IN ({}, {})", subject, first, constant());
    case 5: return fmt::format("{} BETWEEN {} AND {}", subject, first, constant());
    default: return fmt::format("{} {} {}", subject, a_comparison(), first);
    }
}

inline std::string an_atom() {
    const auto over = [](const std::string& form) { return fmt::format(fmt::runtime(form), one_of({"d", "ts"})); };
    switch (below(12)) {
    case 0: return a_test_of(one_of({"id", "n", "v"}), a_number);
    case 1:
        return a_test_of(one_of({"id", "id + 3", "id - 5", "7 - id", "id * 3", "intDiv(id, 4)", "toUInt8(id)", "-id",
                                 "greatest(id, 4)", "ifNull(n, 3)", "least(n, id)", "id % 4"}),
                         a_number);
    case 2: return a_test_of("d", a_day);
    case 3:
        return a_test_of(
            over(one_of({"toDate({})", "toStartOfMonth({})", "toMonday({})", "addDays(d, 30)", "subtractDays(d, 30)",
                         "addMonths(d, 1)", "d + 1", "toDate(ts, 'Asia/Tokyo')", "formatDateTime({}, '%Y-%m-%d')"})),
            a_day);
    case 4:
        return a_test_of(one_of({"ts", "ts", "toStartOfHour(ts)", "addHours(ts, 3)", "addDays(ts, 1)",
                                 "toStartOfDay(ts)", "ts - INTERVAL 1 DAY"}),
                         a_moment);
    case 5:
        return a_test_of(
            over(one_of({"dateDiff('day', {}, toDate('2026-04-01'))", "dateDiff('month', toDate('2026-01-15'), {})",
                         "dateDiff('hour', ts, toDateTime('2026-03-29 12:00:00', 'UTC'))",
                         "toYear({0}) * 100 + toMonth({0}) - 202600", "toYYYYMM({}) - 202600"})),
            a_number);
    case 6:
        return a_test_of(one_of({"s", "lower(s)", "left(s, 2)", "substring(s, 1, 1)", "note", "toString(id)"}), a_text);
    case 7:
        return one_of({"s LIKE 'a%'", "position(s, 'b%') > 0", "startsWith(s, 'A')", "n IS NULL", "id IS NOT NULL",
                       "has(tags, 'a')", "f = 0", "f < 1", "position(s, 'ab') = 1"});
    case 8: {
        const std::string test = an_atom();
        return a_test_of(fmt::format("if({}, 'a', 'b')", test), a_text);
    }
    case 9: {
        const std::string first = an_atom();
        return a_test_of(fmt::format("CASE WHEN {} THEN 1 WHEN {} THEN id ELSE 3 END", first, an_atom()), a_number);
    }
    case 10: {
        const std::string left = fmt::format("(id, d) {} ", a_comparison());
        const std::string id = a_number();
        return left + fmt::format("({}, toDate({}))", id, a_day());
    }
    default: return a_test_of("id", a_number);
    }
}

inline std::string a_condition(int depth = 2) {
    const int form = depth == 0 ? 0 : below(8);
    if (form < 4) return an_atom();
    const std::string first = a_condition(depth - 1);
    if (form == 7) return "NOT (" + first + ")";
    return fmt::format("({}) {} ({})", first, form == 6 ? "OR" : "AND", a_condition(depth - 1));
}

inline constexpr std::string_view columns = "id, d, ts, s, n, f, tags, note, v";

/// A layer whose rows depend on an order, which `v` makes total as long as no other layer lies below.
inline std::string a_picking_layer() {
    switch (below(4)) {
    case 0:
        return "SELECT * FROM {0} ORDER BY " +
               one_of({"ts DESC, v LIMIT 1 BY id", "d, v LIMIT 2 OFFSET 1 BY id", "v LIMIT 30"});
    case 1: return "SELECT * FROM {0} QUALIFY row_number() OVER (PARTITION BY id ORDER BY d DESC, v) = 1";
    case 2:
        return "SELECT id, d, ts, s, n, f, tags, note, " +
               one_of({"toUInt32(sum(b.v) OVER (PARTITION BY id ORDER BY d))",
                       "lead(b.v) OVER (PARTITION BY s ORDER BY id, b.v)"}) +
               " AS v FROM {0} AS b";
    default: break;
    }
    if (one_in(2))
        return "SELECT id, max(b.d) AS d, argMax(toDateTime(b.d, 'UTC'), b.d) AS ts, argMax(toString(b.d), b.d) AS s, "
               "min(b.n) AS n, 0.5 AS f, ['a'] AS tags, max(b.note) AS note, toUInt32(count()) AS v "
               "FROM {0} AS b GROUP BY id";
    std::string select = "SELECT id";
    for (const std::string_view name : {"d", "ts", "s", "n", "f", "tags", "note"})
        select += fmt::format(", argMax(b.{0}, b.v) AS {0}", name);
    return select + ", max(b.v) AS v FROM {0} AS b GROUP BY id";
}

inline std::string a_join() {
    const std::string kind =
        one_of({"INNER", "LEFT", "RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI", "LEFT ANY", "ASOF", "ASOF LEFT"});
    const std::string right = one_in(3) ? fmt::format("(SELECT * FROM other WHERE {})", an_atom()) : "other";
    // Of a row that ANY or ASOF picks among equals, only what they have in common is certain.
    const bool is_asof = kind.starts_with("ASOF");
    const bool picks = is_asof || kind.size() > 5;
    const bool uses = !is_asof && one_in(4);
    const std::string id = uses ? "id" : one_of({"a.id", kind == "LEFT ANTI" ? "a.id" : "b.id"});
    const std::string on = uses      ? "USING (id)"
                           : is_asof ? "ON a.id = b.id AND a.v " + one_of({">=", "<"}) + " b.v"
                           : picks   ? "ON a.id = b.id"
                                     : one_of({"ON a.id = b.id", "ON a.id = b.id AND a.d = b.d", "ON a.id + 1 = b.id",
                                               "ON a.id = b.id AND a.id < 5", "ON a.id = b.id AND b.d >= '2026-03-01'"});
    const std::string side = picks ? "a" : one_of({"a", "b"});
    return fmt::format(
        "SELECT {0} AS id, {1}.d AS d, a.ts AS ts, {1}.s AS s, a.n AS n, a.f AS f, a.tags AS tags, a.note AS note, "
        "{2}.v AS v FROM {{0}} AS a {3} JOIN {4} AS b {5}",
        id, side, is_asof ? "b" : side, kind, right, on);
}

inline std::string a_layer() {
    switch (below(8)) {
    case 0: return "SELECT * FROM {0} WHERE " + a_condition(1);
    case 1:
        return one_of(
            {"SELECT b.id + 1 AS id, addDays(b.d, 1) AS d, ts, lower(b.s) AS s, n, f, tags, note, v FROM {0} AS b",
             "SELECT id, toDate(b.ts) AS d, ts, s, n, f, tags, note, v FROM {0} AS b",
             "SELECT id, d, ts, tag AS s, n, f, tags, note, v FROM {0} ARRAY JOIN tags AS tag",
             "SELECT id, d, ts, tag AS s, n, f, tags, note, v FROM {0} LEFT ARRAY JOIN tags AS tag"});
    case 2:
        return "SELECT id, d, max(b.ts) AS ts, min(b.s) AS s, sum(b.n) AS n, 0.5 AS f, ['a'] AS tags, max(b.note) AS "
               "note, "
               "toUInt32(count()) AS v FROM {0} AS b GROUP BY " +
               one_of({"id, d", "ROLLUP(id, d)", "CUBE(id, d)", "GROUPING SETS ((id), (id, d))"});
    case 3:
        return "SELECT * FROM {0} " +
               one_of({"UNION ALL SELECT * FROM {0} WHERE n > 2", "EXCEPT SELECT * FROM {0} WHERE n > 2",
                       "INTERSECT SELECT * FROM {0} WHERE s != 'b'",
                       "UNION ALL SELECT id, d, ts, s, n, f, tags, note, v FROM other"});
    default: return a_join();
    }
}

/// Two tables, and a chain of views that ends in `top`.
inline std::string a_schema() {
    std::string script;
    const auto add_view = [&](std::string_view name, const std::string& select) {
        script += fmt::format("CREATE OR REPLACE VIEW {} AS {};\n", name, select);
    };
    for (const auto& [table, view] : {std::pair{"t", "layer0"}, {"u", "other"}}) {
        bool folds = false;
        script += a_table(table, folds);
        add_view(view, fmt::format("SELECT {} FROM {}{}", columns, table, folds && !one_in(5) ? " FINAL" : ""));
    }
    int layers = 0;
    const auto add_layer = [&](const std::string& form) {
        add_view(fmt::format("layer{}", layers + 1), fmt::format(fmt::runtime(form), fmt::format("layer{}", layers)));
        ++layers;
    };
    if (one_in(3)) add_layer(a_picking_layer());
    if (one_in(2)) add_layer(a_layer());
    if (one_in(6)) add_layer(a_layer());
    add_view("top", fmt::format("SELECT * FROM layer{}", layers));
    return script;
}

inline std::string a_query() {
    const std::string outputs = one_of({"id, d, ts, s, n, note, v", "count(), sum(v)", "id, d", "note, tags"});
    const std::string condition = a_condition();
    return fmt::format("SELECT {} FROM top WHERE {}{}", outputs, condition,
                       one_of({"", "", "", " SETTINGS optimize_move_to_prewhere_if_final = 1"}));
}

}  // namespace rules::generator
