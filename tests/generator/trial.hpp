#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "generator/judges.hpp"
#include "pushdown/catalog.hpp"

namespace generator {

/// A query as the library gives it back.
struct form {
    std::string name;
    std::string sql;
    std::vector<std::string> rules{};
};

struct finding {
    std::string kind;
    form culprit;
    std::string expected{};
    std::string got{};
    bool is_the_engines = false;  ///< The answer to the query as written is itself wrong.

    bool is_like(const finding& other) const {
        return kind == other.kind && culprit.name == other.culprit.name && is_the_engines == other.is_the_engines;
    }
};

struct outcome {
    bool is_understood = true;
    bool is_refused = false;  ///< By the engine, as it was written.
    bool is_rewritten = false;
    std::vector<std::string> rules{};  ///< By which it is.
    int forms_compared = 0;
    std::optional<finding> found{};
};

/// Puts one query to the engine as it is written, rewritten, rewritten with views inlined, and pushed down.
class trial {
public:
    trial(judge& server, request asked, const pushdown::profile& base)
        : server_{server}, asked_{std::move(asked)}, assumed_{base.lookup_limit(asked_.lookup_limit)} {
        for (const auto& [name, value] : asked_.sent.settings) assumed_ = assumed_.set(name, value);
    }

    /// The server must hold the same schema.
    outcome run(const pushdown::catalog& schema) {
        std::optional<pushdown::query> written;
        try {
            written = schema.parse(asked_.sent.sql, assumed_);
        } catch (const pushdown::error&) {
            return {.is_understood = false};
        }
        try {
            make_forms(schema, *written);
        } catch (const pushdown::error& failure) {
            unsound_ = {.kind = "the library throws", .culprit = {"a rewrite", ""}, .got = failure.what()};
        }
        if (!forms_.empty() || unsound_) compare_forms();
        return result_;
    }

private:
    /// Names, types and rows; or why there are none.
    struct answer {
        std::vector<std::string> lines{};
        std::optional<pushdown::embedded::error> refusal{};

        bool is_same(const answer& other) const { return !refusal && !other.refusal && lines == other.lines; }
        std::string text() const { return refusal ? refusal->what() : fmt::to_string(fmt::join(lines, "\n")); }
    };

    void make_forms(const pushdown::catalog& schema, const pushdown::query& written) {
        add_rewrite("rewrite", schema, written, assumed_);
        result_.is_rewritten = !forms_.empty();
        if (result_.is_rewritten) result_.rules = forms_[0].rules;
        if (asked_.user != "default") return;  // inlining passes policies by, as its callers are told
        add_rewrite("rewrite with inline_views", schema, written, assumed_.inline_views());
        if (asked_.is_pushed_down) add(form_of("push_down", push_down(written, assumed_)));
    }

    void add_rewrite(const std::string& name, const pushdown::catalog& schema, const pushdown::query& written,
                     const pushdown::profile& assumed) {
        const pushdown::query better = rewrite(written, assumed);
        const form once = form_of(name, better);
        if (!add(once)) return;
        for (const auto& [kind, again] : {std::pair{"a second rewrite changes the plan", better},
                                          {"a second rewrite changes the text", schema.parse(once.sql, assumed)}})
            if (std::string twice = to_sql(rewrite(again, assumed)); twice != once.sql && !unsound_)
                unsound_ = {.kind = kind, .culprit = once, .got = std::move(twice)};
    }

    static form form_of(const std::string& name, const pushdown::query& query) {
        form made{name, to_sql(query)};
        for (const pushdown::rule_use& use : trace(query))
            if (std::ranges::count(made.rules, use.rule) == 0) made.rules.push_back(use.rule);
        return made;
    }

    bool add(const form& made) {
        if (made.sql == asked_.sent.sql || std::ranges::count(forms_, made.sql, &form::sql) > 0) return false;
        forms_.push_back(made);
        return true;
    }

    void compare_forms() {
        const answer expected = answer_to(asked_.sent.sql);
        result_.is_refused = expected.refusal.has_value();
        if (result_.is_refused) return;
        for (const form& each : forms_) {
            ++result_.forms_compared;
            if (const answer got = answer_to(each.sql); !got.is_same(expected)) {
                result_.found = blame(each, expected, got);
                return;
            }
        }
        result_.found = unsound_;
    }

    finding blame(const form& culprit, const answer& expected, const answer& got) {
        if (got.refusal)
            return {fmt::format("fails with Code {}", got.refusal->code()), culprit, expected.text(), got.text()};
        if (!std::equal(got.lines.begin(), got.lines.begin() + 2, expected.lines.begin()))
            return {"other names or types", culprit, expected.text(), got.text()};
        if (const answer plain = answer_to(asked_.sent.sql, unoptimised); !plain.refusal && !plain.is_same(expected))
            return {"the engine's optimisations change the rows as written", culprit, plain.text(), expected.text(),
                    true};
        return {"other rows", culprit, expected.text(), got.text()};
    }

    answer answer_to(const std::string& sql, pushdown::named_texts settings = {}) {
        settings.insert(settings.end(), asked_.sent.settings.begin(), asked_.sent.settings.end());
        try {
            answer made;
            std::istringstream text{server_.ask({sql, asked_.sent.parameters, std::move(settings)}, asked_.user)};
            for (std::string line; std::getline(text, line);) made.lines.push_back(std::move(line));
            made.lines.resize(std::max<std::size_t>(made.lines.size(), 2));
            if (!asked_.is_ordered) std::sort(made.lines.begin() + 2, made.lines.end());
            return made;
        } catch (const pushdown::embedded::error& refusal) {
            return {.refusal = refusal};
        }
    }

    static inline const pushdown::named_texts unoptimised{{"use_primary_key", "0"},
                                                          {"use_partition_pruning", "0"},
                                                          {"use_skip_indexes", "0"},
                                                          {"use_statistics_for_part_pruning", "0"},
                                                          {"use_query_condition_cache", "0"},
                                                          {"query_plan_enable_optimizations", "0"},
                                                          {"enable_join_runtime_filters", "0"},
                                                          {"enable_optimize_predicate_expression", "0"},
                                                          {"allow_push_predicate_ast_for_distributed_subqueries", "0"},
                                                          {"optimize_move_to_prewhere", "0"},
                                                          {"optimize_use_projections", "0"},
                                                          {"optimize_trivial_count_query", "0"},
                                                          {"optimize_time_filter_with_preimage", "0"},
                                                          {"optimize_and_compare_chain", "0"},
                                                          {"optimize_extract_common_expressions", "0"},
                                                          {"optimize_functions_to_subcolumns", "0"}};

    judge& server_;
    request asked_;
    pushdown::profile assumed_;
    std::vector<form> forms_;
    std::optional<finding> unsound_;  ///< Seen without the engine. It counts only if the engine takes the query.
    outcome result_;
};

}  // namespace generator
