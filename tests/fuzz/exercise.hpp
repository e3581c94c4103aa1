#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "pushdown/check.hpp"
#include "pushdown/report/dot.hpp"
#include "pushdown/report/explain.hpp"

namespace fuzz {

/// Stands before every input, so that a short one has something to name.
inline constexpr std::string_view prelude = R"(
    CREATE TABLE t (a UInt32, b Int32, s String, n Nullable(Int32), d Date, arr Array(UInt8), INDEX i s TYPE bloom_filter)
    ENGINE = ReplacingMergeTree PARTITION BY toYYYYMM(d) ORDER BY (a, d);
    CREATE TABLE u (a UInt64, c String) ENGINE = MergeTree ORDER BY a;
    CREATE VIEW v AS SELECT a AS k, lower(s) AS s, d FROM t FINAL;
)";

/// What stands before the last `;` is a schema, and the rest a query.
inline void exercise_query(std::string_view input) {
    using namespace pushdown;
    const std::size_t split = input.rfind(';') + 1;
    const catalog schema = catalog::from_text(std::string{prelude}.append(input.substr(0, split)));
    const query written = schema.parse(input.substr(split));
    const explanation found = explain(written);
    to_text(found);
    to_dot(found);
    to_sql(rewrite(written));
    const std::string sent = to_sql(push_down(written));
    try {
        schema.parse(sent);
    } catch (const error& refused) {
        // Inlined views may nest deeper than a text may.
        if (refused.cause().find("more than") == std::string::npos)
            throw std::logic_error{"printed SQL is refused: " + std::string{refused.what()}};
    }
}

/// Each table and view that the script leaves is printed and read.
inline void exercise_script(std::string_view input) {
    using namespace pushdown;
    const catalog schema{{{"prelude", std::string{prelude}}, {"input", std::string{input}}}};
    for (const relation_info& info : schema.relations()) {
        info.columns();
        if (info.problem()) continue;
        to_ddl(info);
        to_sql(push_down(schema.parse("SELECT * FROM " + info.name())));
    }
}

inline void exercise_contracts(std::string_view input) {
    static const auto schema = pushdown::catalog::from_text(std::string{prelude});
    check_contracts(schema, {"input", std::string{input}});
}

/// Takes the input as a query, as a script and as a file of contracts. Bad input may throw `pushdown::error`, which is
/// swallowed; anything else that leaves this function is a fault.
inline void exercise(std::string_view input) {
    for (const auto use : {exercise_query, exercise_script, exercise_contracts}) {
        try {
            use(input);
        } catch (const pushdown::error&) {  // NOLINT(bugprone-empty-catch)
        }
    }
}

}  // namespace fuzz
