#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "pushdown/parse/token_stream.hpp"
#include "pushdown/print/keywords.hpp"

/// Finds the `-- expect:` comments of a file, and those that were meant to be such.
namespace pushdown::detail {

inline constexpr text contract_names[] = {
    "prunes_partitions", "uses_primary_key", "uses_key_prefix", "uses_skip_index", "moves_to_prewhere",
    "final_once",        "no_wrong_rows",    "exposes_key",     "is_rename_of",    "versions_share_partition"};

inline suggestion nearest_contract(const text& name) {
    suggestion hint{name};
    for (const text& known : contract_names) hint.offer(known);
    return hint;
}

/// Whether a contract's name follows some colon, whatever stands before that.
inline bool labels_a_contract(std::string_view comment) {
    for (std::size_t colon = 0; (colon = comment.find(':', colon)) != std::string_view::npos;) {
        const std::string_view rest =
            comment.substr(std::min(comment.find_first_not_of(" \t!", ++colon), comment.size()));
        if (is_one_of(text{rest.substr(0, rest.find_first_of(" \t,(;"))}, contract_names)) return true;
    }
    return false;
}

/// Whether a comment is a contract with a faulty mark, or none. Prose such as `Expected: three rows` is not.
inline bool lacks_its_mark(std::string_view comment) {
    if (labels_a_contract(comment)) return true;
    text_store store;
    failure ignored;
    token_stream words{comment, store, ignored};
    words.accept("@");
    const text label = words.current().value;
    suggestion mark{label};
    mark.offer("expect");
    const bool has_label = !mark.best().empty() || equal_ignoring_case(label.first(std::min(label.size, 6)), "expect");
    if (has_label) words.skip();
    const bool has_colon =
        has_label && (words.accept(":") || words.accept("::") || words.accept("=") || words.accept(";"));
    if (!words.accept("!")) words.accept("NOT");
    const token name = words.take();
    if (!has_label)
        return is_one_of(name.value, contract_names) &&
               (words.at_end() || words.at(",") || words.at("(") || words.at("ON"));
    const bool is_lone_word = name.kind == token_kind::word && words.at_end() && !ignored.failed;
    return !nearest_contract(name.value).best().empty() ||
           (is_lone_word && (has_colon || equal_ignoring_case(label, "expect")));
}

/// The places just after each `-- expect:` in a stretch of comments and white space. One within `/* */` does not count.
inline std::vector<std::size_t> expectations_in(std::string_view whole, std::size_t begin, std::size_t end,
                                                failure& problem) {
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
            at = std::min(gap.find_first_of("\r\n", at), end);
            if (equal_ignoring_case(text{gap.substr(word, 6)}, "expect") && colon < end && gap[colon] == ':')
                places.push_back(colon + 1);
            else if (lacks_its_mark(gap.substr(word, at - word)))
                problem.report(static_cast<int>(word),
                               "this contract would not be checked; did you mean `-- expect:`?");
        }
    }
    return places;
}

}  // namespace pushdown::detail
