#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pushdown/catalog.hpp"
#include "pushdown/parse/numbers.hpp"
#include "pushdown/parse/token_stream.hpp"

/// Contracts that are written in SQL files, above their queries:
///
///     -- expect: prunes_partitions, uses_key_prefix(2), !moves_to_prewhere, uses_primary_key on ods.event_rep
///     SELECT ...;
namespace pushdown {

struct checked_contract {
    std::string contract;  ///< As written.
    location where;
    verdict result;  ///< Yes if the contract holds, with its negation taken into account.
};

namespace detail {

/// Finds places in a file, from its start onwards, without counting the same lines again.
class line_cursor {
public:
    explicit line_cursor(const source_text& file) : file_{file} {}

    location operator()(int position) {
        const std::string_view rest = std::string_view{file_.text}.substr(line_start_);
        const std::size_t offset = static_cast<std::size_t>(position) - line_start_;
        location where = locate(file_.name, rest, static_cast<int>(offset));
        where.line += lines_before_;
        lines_before_ = where.line - 1;
        line_start_ += rest.find_last_of("\r\n", offset) + 1;
        return where;
    }

private:
    const source_text& file_;
    std::size_t line_start_ = 0;
    int lines_before_ = 0;
};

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

    void check(const query& subject, line_cursor& place_of, std::vector<checked_contract>& out) {
        do {
            const int start = tokens_.position();
            if (tokens_.at_end()) tokens_.expected("a contract's name on this line");
            const bool negated = tokens_.accept("!") || tokens_.accept("NOT");
            const token name = tokens_.current();
            tokens_.name("a contract's name");
            read_arguments();
            throw_if_failed(problem_, file_.name, file_.text);
            const verdict found = judged(subject, name);
            throw_if_failed(problem_, file_.name, file_.text);
            out.push_back({std::string{tokens_.source_since(start).view()}, place_of(start), negated ? !found : found});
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
        table_ = tokens_.accept("ON") ? dotted_name() : "";
    }

    bool takes(const token& name, const text& wanted, std::size_t least, std::size_t most, const text& example = {}) {
        hint_.offer(wanted);
        if (!equal_ignoring_case(name.value, wanted)) return false;
        if (arguments_.size() < least || arguments_.size() > most)
            problem_.report(name.position, "write it as `", wanted, example, '`');
        return !problem_.failed;
    }

    verdict judged(const query& subject, const token& name) {
        hint_ = suggestion{name.value};
        if (takes(name, "prunes_partitions", 0, 0)) return verdicts::prunes_partitions(subject, assumed_, table_);
        if (takes(name, "uses_primary_key", 0, 0)) return verdicts::uses_primary_key(subject, assumed_, table_);
        if (takes(name, "uses_key_prefix", 1, 1, "(2)")) return key_prefix(subject, name);
        if (takes(name, "uses_skip_index", 0, 1, "(index)"))
            return verdicts::uses_skip_index(subject, arguments_.empty() ? "" : arguments_[0], assumed_, table_);
        if (takes(name, "moves_to_prewhere", 0, 0)) return verdicts::moves_to_prewhere(subject, assumed_, table_);
        if (takes(name, "final_once", 0, 0)) return verdicts::final_once(subject, assumed_, table_);
        if (takes(name, "no_wrong_rows", 0, 0)) return verdicts::no_wrong_rows(subject, assumed_);
        if (takes(name, "exposes_key", 2, 2, "(view, column)"))
            return verdicts::exposes_key(relation_named(name), arguments_[1], assumed_, table_);
        if (takes(name, "is_rename_of", 3, 3, "(view, column, original)"))
            return verdicts::is_rename_of(relation_named(name), arguments_[1], arguments_[2], table_);
        if (takes(name, "versions_share_partition", 1, 1, "(table)"))
            return verdicts::versions_share_partition(relation_named(name));
        problem_.report(name.position, "no contract `", name.value, '`', hint_);
        return {answer::unknown, {}};
    }

    verdict key_prefix(const query& subject, const token& name) {
        const auto length = integer_value(text{arguments_[0]});
        if (length && *length >= 1 && *length <= 64)
            return verdicts::uses_key_prefix(subject, static_cast<int>(*length), assumed_, table_);
        problem_.report(name.position, "uses_key_prefix takes a number of columns from 1 to 64");
        return {answer::unknown, {}};
    }

    relation_info relation_named(const token& contract) const {
        try {
            return schema_.at(arguments_[0]);
        } catch (const error& missing) {
            throw error{missing.cause(), locate(file_.name, file_.text, contract.position)};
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
    suggestion hint_{{}};
};

/// The places just after each `-- expect:` in a stretch of comments and white space. One within `/* */` does not count.
inline std::vector<std::size_t> expectations_in(std::string_view whole, std::size_t begin, std::size_t end) {
    const std::string_view gap = whole.substr(0, end);
    std::vector<std::size_t> places;
    int depth = 0;
    for (std::size_t at = begin; at < gap.size(); ++at) {
        const std::string_view pair = gap.substr(at, 2);
        if (pair == "/*" || (pair == "*/" && depth > 0)) {
            depth += gap[at++] == '/' ? 1 : -1;
        } else if (depth == 0 && (pair == "--" || pair == "//" || gap[at] == '#')) {
            const std::size_t word = std::min(gap.find_first_not_of("-#/ \t", at), end);
            const std::size_t colon = gap.find_first_not_of(" \t", word + 6);
            if (equal_ignoring_case(text{gap.substr(word, 6)}, "expect") && colon < end && gap[colon] == ':')
                places.push_back(colon + 1);
            at = std::min(gap.find_first_of("\r\n", at), end);
        }
    }
    return places;
}

/// The profile after the SET statement ahead. A setting without a value is switched on.
inline profile after_set(token_stream ahead, profile assumed) {
    while (ahead.accept("SET") || ahead.accept(",")) {
        const text name = ahead.take().value;
        const text value = ahead.accept("=") ? ahead.current().value : text{"1"};
        assumed = assumed.set(name.view(), value.view());
        while (!ahead.at_end() && !ahead.at(",") && !ahead.at(";")) ahead.skip();
    }
    return assumed;
}

}  // namespace detail

/// Judges every contract in a file. A SET holds to the end of the file, and other statements without contracts are
/// passed over. Throws `error` for bad input: an unknown contract, a query that does not parse, a contract with no
/// query below it, or a file without any contract.
inline std::vector<checked_contract> check_contracts(const catalog& schema, const source_text& file,
                                                     const profile& assumed = {}) {
    detail::text_store store;
    detail::failure problem;
    detail::token_stream tokens{file.text, store, problem};
    detail::line_cursor place_of{file};
    profile session = assumed;
    std::vector<checked_contract> checked;
    for (std::size_t gap = 0; gap < file.text.size() && !problem.failed;) {
        const auto begin = static_cast<std::size_t>(tokens.position());
        const std::vector<std::size_t> lines = detail::expectations_in(file.text, gap, begin);
        if (tokens.at("SET")) session = detail::after_set(tokens, session);
        std::size_t end = begin;
        while (!tokens.at_end() && !tokens.at(";")) {
            end = static_cast<std::size_t>(tokens.take().end);
            for (const std::size_t stray : detail::expectations_in(file.text, end, tokens.position()))
                problem.report(static_cast<int>(stray),
                               "a contract must stand above its query; is a `;` missing before it?");
        }
        if (!lines.empty() && gap > 0 && lines[0] < file.text.find_first_of("\r\n", gap))
            problem.report(static_cast<int>(lines[0]), "a contract must stand above its query, on a line of its own");
        if (!lines.empty() && begin == end)
            problem.report(static_cast<int>(lines[0]), "no query follows this contract");
        if (!lines.empty() && !problem.failed) {
            const query subject = schema.parse(file, begin, end, session);
            for (const std::size_t line : lines)
                detail::expectation_reader{schema, session, file, line,
                                           std::min(file.text.find_first_of("\r\n", line), file.text.size())}
                    .check(subject, place_of, checked);
        }
        gap = tokens.at_end() ? file.text.size() : static_cast<std::size_t>(tokens.take().end);
    }
    throw_if_failed(problem, file.name, file.text);
    if (checked.empty())
        throw error{"the file has no contract; write `-- expect: prunes_partitions` above a query", {file.name}};
    return checked;
}

}  // namespace pushdown
