#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace sql_tests {

/// Writes queries over the corpus's shop. All columns are integers called `a`, `b` or `c`, and so are aliases and the
/// variables of lambdas, so that names hide each other all the time. Operators come with and without brackets.
class random_query {
public:
    explicit random_query(std::uint32_t seed) : random_{seed} {}

    /// It has the columns `a`, `b` and `c`, and at the top perhaps some without an alias.
    std::string select(int depth = 2, bool at_top = true) {
        const std::string from = sources(depth);
        std::string sql = one_in(8) ? "SELECT DISTINCT " : "SELECT ";
        const bool groups = one_in(5);
        const bool limits = one_in(5);
        // A bare name is never one of a later alias, which would make a circle.
        sql += fmt::format("{} AS a, ", value(1, "a"));
        sql += fmt::format("{} AS b, ", value(2, "ab"));
        sql += groups ? fmt::format("max({}) AS c", value(1, "abc")) : fmt::format("{} AS c", value(2, "abc"));
        if (at_top && !groups && !limits && one_in(2)) sql += ", " + value(2, "abc");
        sql += " FROM " + from;
        if (!one_in(3)) sql += " WHERE " + condition(2, groups ? "ab" : "abc");
        if (groups) sql += one_in(2) ? " GROUP BY a, b" : " GROUP BY 2, 1 HAVING c > 1";
        if (limits) sql += fmt::format(" ORDER BY c DESC, 1, b LIMIT {}", pick({"3", "1, 4", "1 BY a"}));
        if (!at_top && depth > 0 && one_in(8)) sql += " UNION ALL " + select(0, false);
        return sql;
    }

private:
    bool one_in(unsigned n) { return random_() % n == 0; }
    std::string pick(std::initializer_list<std::string_view> choices) {
        return std::string{choices.begin()[random_() % choices.size()]};
    }

    std::string source(int depth) {
        if (depth > 0 && !one_in(3)) return '(' + select(depth - 1, false) + ')';
        return pick({"letters", "letters_v", "letters_vv"});
    }

    std::string sources(int depth) {
        std::string from = source(depth) + " AS x";
        const bool joins = one_in(4);
        if (joins) {
            from += pick({" JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN "});
            from += source(depth - 1) + " AS y ON x.a = y.b";
        }
        qualifiers_ = joins ? std::vector<std::string>{"x.", "y.", ""} : std::vector<std::string>{"x.", "", ""};
        return from;
    }

    /// Fills each `@` of a form with a value, and each `?` with a condition.
    std::string filled(std::string_view form, int depth, std::string_view bare_names) {
        std::string sql;
        for (const char c : form) {
            if (c == '@')
                sql += value(depth - 1, bare_names);
            else if (c == '?')
                sql += condition(depth - 1, bare_names);
            else if (c == '$')
                sql += bare_names[random_() % bare_names.size()];
            else
                sql += c;
        }
        return sql;
    }

    std::string value(int depth, std::string_view bare_names) {
        if (depth <= 0 || one_in(4)) {
            if (one_in(6)) return pick({"toInt8(1)", "toInt8(-2)", "toInt8(3)"});
            const std::string& qualifier = qualifiers_[random_() % qualifiers_.size()];
            return qualifier + filled("$", 0, qualifier.empty() ? bare_names : "abc");
        }
        return filled(pick({"@ + @", "@ - @", "@ * 2", "(@ - @)", "(@) % 3", "- @", "abs(@) + -1", "intDiv(@, 2)",
                            "if(?, @, -1)", "CASE WHEN ? THEN @ ELSE -7 END", "(@)::Int32", "CAST(@ AS Int64)",
                            "[@, -1][1]", "(@, 1).1", "arrayMap($ -> @, [-1])[1]", "toInt8(?)"}),
                      depth, bare_names)
            .insert(0, "toInt64(")
            .append(")");
    }

    std::string condition(int depth, std::string_view bare_names) {
        if (depth <= 0) return filled(pick({"@ > 1", "@ = @", "@ IN (1, 2)"}), 0, bare_names);
        return filled(pick({"? AND ?", "? OR ?", "(? OR ?)", "NOT ?", "NOT (?)", "@ <= @", "@ - 1 - @ != 2 * (1 - @)",
                            "@ BETWEEN 1 AND @", "@ NOT IN (2, 3)", "(?) = (?)", "@ IS NOT NULL", "(@, @) > (1, 2)",
                            "@ IN (SELECT b FROM letters WHERE a < 2)"}),
                      depth, bare_names);
    }

    std::mt19937 random_;
    std::vector<std::string> qualifiers_;
};

}  // namespace sql_tests
