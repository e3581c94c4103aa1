#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "pushdown/catalog.hpp"
#include "pushdown/parse/contract_marks.hpp"
#include "pushdown/parse/numbers.hpp"
#include "pushdown/parse/source_map.hpp"
#include "pushdown/parse/statement_splitter.hpp"

/// Contracts that are written in SQL files, above their queries:
///
///     -- expect: prunes_partitions, uses_key_prefix(2), !moves_to_prewhere, uses_primary_key on ods.event_rep
///     SELECT ...;
namespace pushdown {

struct checked_contract {
    std::string contract;  ///< As written.
    location where;
    verdict result;    ///< Yes if the contract holds, with its negation taken into account.
    location cause{};  ///< Of the result, if that is not yes: in the query, or in a view.
};

namespace detail {

/// Reads one `-- expect:` line.
class expectation_reader {
public:
    expectation_reader(const catalog& schema, const profile& assumed, const source_text& file, std::size_t begin,
                       std::size_t end)
        : schema_{schema},
          assumed_{assumed},
          file_{file},
          tokens_{std::string_view{file.text}.substr(begin, end - begin), store_, problem_, dialect::clickhouse,
                  static_cast<int>(begin)} {}

    void check(const query& subject, locator& place_of, std::vector<checked_contract>& out) {
        do {
            const int start = tokens_.position();
            if (tokens_.at_end()) tokens_.expected("a contract's name on this line");
            const bool negated = tokens_.accept("!") || tokens_.accept("NOT");
            const token name = tokens_.current();
            tokens_.name("a contract's name");
            read_arguments();
            throw_if_failed(problem_, file_.name, file_.text);
            const verdict found = judged(subject, name);
            if (found.has_unknown_name()) problem_.report(name.position, text{found.reason()});
            if (found.is_unknown() && !table_.empty() && !problem_.failed) relation_named(table_, table_position_);
            throw_if_failed(problem_, file_.name, file_.text);
            out.push_back({std::string{tokens_.source_since(start).view()}, place_of(start), negated ? !found : found});
            if (!out.back().result.is_yes()) out.back().cause = locate(subject, found.cause());
        } while (tokens_.accept(","));
        tokens_.accept(";");
        if (!tokens_.at_end()) tokens_.expected("`,` or the end of the line");
        throw_if_failed(problem_, file_.name, file_.text);
    }

private:
    std::string dotted_name() {
        if (tokens_.at_end() || tokens_.current().kind == token_kind::symbol) tokens_.expected("a name or a number");
        std::string whole{tokens_.take().value.view()};
        while (tokens_.accept(".")) whole.append(".").append(tokens_.name("a name").view());
        return whole;
    }

    void read_arguments() {
        arguments_.clear();
        if (tokens_.accept("(") && !tokens_.accept(")")) {
            do arguments_.push_back(dotted_name());
            while (tokens_.accept(","));
            tokens_.expect(")");
        }
        table_.clear();
        if (!tokens_.accept("ON")) return;
        table_position_ = tokens_.position();
        table_ = dotted_name();
        try {
            table_ = schema_.at(table_).name();
        } catch (const error&) {  // NOLINT(bugprone-empty-catch): it may still be a CTE, or a table of the shards
        }
    }

    bool takes(const token& name, const text& wanted, std::size_t least, std::size_t most, const text& example = {}) {
        if (!equal_ignoring_case(name.value, wanted)) return false;
        if (arguments_.size() < least || arguments_.size() > most)
            problem_.report(name.position, "write it as `", wanted, example, '`');
        return !problem_.failed;
    }

    verdict judged(const query& subject, const token& name) {
        if (takes(name, "prunes_partitions", 0, 0)) return verdicts::prunes_partitions(subject, assumed_, table_);
        if (takes(name, "uses_primary_key", 0, 0)) return verdicts::uses_primary_key(subject, assumed_, table_);
        if (takes(name, "uses_key_prefix", 1, 1, "(2)")) return key_prefix(subject, name);
        if (takes(name, "uses_skip_index", 0, 1, "(index)"))
            return verdicts::uses_skip_index(subject, arguments_.empty() ? "" : arguments_[0], assumed_, table_);
        if (takes(name, "moves_to_prewhere", 0, 0)) return verdicts::moves_to_prewhere(subject, assumed_, table_);
        if (takes(name, "final_once", 0, 0)) return verdicts::final_once(subject, assumed_, table_);
        if (takes(name, "no_wrong_rows", 0, 0)) return verdicts::no_wrong_rows(subject, assumed_, table_);
        if (takes(name, "exposes_key", 2, 2, "(view, column)"))
            return verdicts::exposes_key(relation_named(arguments_[0], name.position), arguments_[1], assumed_, table_);
        if (takes(name, "is_rename_of", 3, 3, "(view, column, original)"))
            return verdicts::is_rename_of(relation_named(arguments_[0], name.position), arguments_[1], arguments_[2],
                                          table_);
        if (takes(name, "versions_share_partition", 1, 1, "(table)")) {
            if (!table_.empty()) problem_.report(table_position_, "versions_share_partition takes no `on`");
            return verdicts::versions_share_partition(relation_named(arguments_[0], name.position));
        }
        problem_.report(name.position, "no contract `", name.value, '`', nearest_contract(name.value));
        return {answer::unknown, {}};
    }

    verdict key_prefix(const query& subject, const token& name) {
        const auto length = integer_value(text{arguments_[0]});
        if (length && *length >= 1 && *length <= 64)
            return verdicts::uses_key_prefix(subject, static_cast<int>(*length), assumed_, table_);
        problem_.report(name.position, "uses_key_prefix takes a number of columns from 1 to 64");
        return {answer::unknown, {}};
    }

    relation_info relation_named(const std::string& name, int position) const {
        try {
            return schema_.at(name);
        } catch (const error& missing) {
            throw error{missing.cause(), locate(file_.name, file_.text, position)};
        }
    }

    const catalog& schema_;
    const profile& assumed_;
    const source_text& file_;
    text_store store_;
    failure problem_;
    token_stream tokens_;
    std::vector<std::string> arguments_;
    std::string table_;
    int table_position_ = none;
};

/// Fails at a contract among the comments before the token ahead.
inline void refuse_contracts_before(const token_stream& ahead, const source_text& file) {
    for (const std::size_t stray : expectations_in(file.text, ahead.taken_end(), ahead.position(), ahead.problem))
        ahead.problem.report(static_cast<int>(stray),
                             "a contract must stand above its query; is a `;` missing before it?");
}

inline void check_settings_at(token_stream ahead) {
    ahead.expect("SETTINGS");
    for_each_assignment(ahead, [&](const assignment& one) { check_setting(ahead.problem, one.position, one.name); });
}

/// Reads a statement and its `;` for what they mean to those below, and returns where the statement ends.
inline std::size_t pass_statement(const source_text& file, token_stream& tokens, profile& session) {
    const int begin = tokens.position();
    if (tokens.at_end() || tokens.accept(";")) return begin;
    if (at_inert_statement(tokens)) {
        const skipped passed = skip_inert_statement(tokens, [&](const token_stream& ahead) {
            if (ahead.position() > begin) refuse_contracts_before(ahead, file);
            if (at_settings(ahead)) check_settings_at(ahead);
        });
        if (passed == skipped::rows && !tokens.at(";")) return tokens.taken_end();
    } else if (tokens.at("SET")) {
        read_set_statement(tokens,
                           [&](const assignment& one) { session = session.set(one.name.view(), one.value.view()); });
    } else if (tokens.at("USE")) {
        tokens.fail(begin, "USE is not followed among contracts; give --database instead");
    } else if (is_any(tokens.current(), changing_verbs)) {
        tokens.fail(begin, "a change of the schema is not applied among contracts; give it with --schema");
    } else {
        report_unknown_statement(tokens, "a query");
    }
    const int end = tokens.taken_end();
    if (!tokens.problem.failed) refuse_contracts_before(tokens, file);
    if (!tokens.at_end()) tokens.expect(";");
    return end;
}

}  // namespace detail

/// Judges every contract in a file. A SET holds to the end of the file, and statements without contracts are passed
/// over if they change no schema. Throws `error` for bad input: a misspelt mark, contract, table, column, index or
/// setting, a query that does not parse, a contract with no query below it, or a file without any contract.
inline std::vector<checked_contract> check_contracts(const catalog& schema, const source_text& file,
                                                     const profile& assumed = {}) {
    detail::text_store store;
    detail::failure problem;
    detail::token_stream tokens{file.text, store, problem};
    detail::locator place_of{file.name, file.text};
    const auto shared = std::make_shared<const detail::source_file>(file);
    profile session = assumed;
    std::vector<checked_contract> checked;
    for (std::size_t gap = 0; gap < file.text.size() && !problem.failed;) {
        const auto begin = static_cast<std::size_t>(tokens.position());
        const std::vector<std::size_t> lines = detail::expectations_in(file.text, gap, begin, problem);
        const std::size_t end = detail::pass_statement(file, tokens, session);
        if (!lines.empty() && gap > 0 && lines[0] < file.text.find_first_of("\r\n", gap))
            problem.report(static_cast<int>(lines[0]), "a contract must stand above its query, on a line of its own");
        if (!lines.empty() && begin == end)
            problem.report(static_cast<int>(lines[0]), "no query follows this contract");
        if (!lines.empty() && !problem.failed) {
            const query subject = schema.parse(shared, begin, end, session);
            for (const std::size_t line : lines)
                detail::expectation_reader{schema, session, file, line,
                                           std::min(file.text.find_first_of("\r\n", line), file.text.size())}
                    .check(subject, place_of, checked);
        }
        gap = begin == file.text.size() ? begin : static_cast<std::size_t>(tokens.taken_end());
    }
    throw_if_failed(problem, file.name, file.text);
    if (checked.empty())
        throw error{"the file has no contract; write `-- expect: prunes_partitions` above a query", {file.name}};
    return checked;
}

}  // namespace pushdown
