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

/// What stands before the last `;` is a schema, and the rest a query. Bad input may throw `pushdown::error`, which is
/// swallowed; anything else that leaves this function is a fault.
inline void exercise(std::string_view input) {
    using namespace pushdown;
    const std::size_t split = input.rfind(';') + 1;
    std::string sent;
    try {
        const catalog schema = catalog::from_text(std::string{prelude}.append(input.substr(0, split)));
        for (const relation_info& info : schema.relations())
            if (!info.problem()) to_ddl(info);
        const query written = schema.parse(input.substr(split));
        const explanation found = explain(written);
        to_text(found);
        to_dot(found);
        to_sql(rewrite(written));
        sent = to_sql(push_down(written));
        schema.parse(sent);
        sent.clear();
        check_contracts(schema, {"input", std::string{input}});
    } catch (const error& refused) {
        // Inlined views may nest deeper than a text may.
        if (!sent.empty() && refused.cause().find("more than") == std::string::npos)
            throw std::logic_error{"printed SQL is refused: " + std::string{refused.what()}};
    }
}

}  // namespace fuzz
