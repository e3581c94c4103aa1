#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "pushdown/parse/token_stream.hpp"
#include "pushdown/plan/profile.hpp"
#include "pushdown/versions/probes.hpp"
#include "pushdown/versions/support.hpp"

/// Reads what `calibrate` printed. The compiler must be able to, so this is the SQL lexer and no JSON library.
///
///     {"format": "pushdown-profile", "format_version": 1, "server_version": "26.12.1.4",
///      "settings": {"final": "1"}, "behaviours": {"filters_merge": true, "filter_passes_window": null}}
namespace pushdown {

inline constexpr std::string_view calibration_format = "pushdown-profile";
inline constexpr int calibration_format_version = 1;

namespace detail {

inline constexpr int probe_count = sizeof probes / sizeof(probe);
static_assert(probe_count <= probed_behaviours::capacity);

/// A file names a behaviour as its probe does, and the model knows it by its clause.
inline constexpr auto probe_hashes = [] {
    struct {
        unsigned of_name[probe_count]{};
        unsigned of_clause[probe_count]{};
    } hashes;
    for (int i = 0; i < probe_count; ++i) {
        hashes.of_name[i] = text{probes[i].name}.hash;
        hashes.of_clause[i] = text{probes[i].clause}.hash;
    }
    return hashes;
}();

class calibration_reader {
    // It stands before its uses, or clang would leave it undefined in constant evaluation.
    constexpr void members(const auto& read_value) {
        tokens_.expect("{");
        if (tokens_.accept("}")) return;
        do {
            const text name = string();
            tokens_.expect(":");
            read_value(name);
        } while (tokens_.accept(","));
        tokens_.expect("}");
    }

public:
    constexpr explicit calibration_reader(std::string_view source) : tokens_{source, store_, problem_} {}

    constexpr calibration run() && {
        members([this](const text& name) { member(name); });
        if (!tokens_.at_end()) tokens_.expected("the end of the text");
        if (!problem_.failed &&
            (!has_format_ || !has_format_version_ || read_.version.month < 1 || read_.version.month > 12))
            problem_.report(none, "it needs `format`, `format_version` and a `server_version` such as \"26.3\"");
        if (problem_.failed)
            throw std::invalid_argument{"this is no profile that `pushdown calibrate` printed: " +
                                        std::string{problem_.message.view()}};
        read_.answers.has_neighbours = versions_around(read_.version, read_.version) != 0;
        return read_;
    }

private:
    constexpr text string() {
        if (tokens_.current().kind != token_kind::quoted_name) tokens_.expected("a string");
        return tokens_.take().value;
    }

    constexpr void member(const text& name) {
        if (name == "format")
            has_format_ = string().view() == calibration_format;
        else if (name == "format_version")
            format_version();
        else if (name == "server_version")
            read_.version = version_from(string());
        else if (name == "settings")
            members([this](const text& setting_name) { setting(setting_name, string()); });
        else if (name == "behaviours")
            members([this](const text& probe_name) { answer_to(probe_name); });
        else
            tokens_.skip_balanced();
    }

    constexpr void format_version() {
        const token given = tokens_.take();
        has_format_version_ = true;
        string_buffer known;
        if (given.value != (known << calibration_format_version).str())
            tokens_.fail(none, "its `format_version` is ", given.value, ", and this release reads ", known);
    }

    constexpr void setting(const text& name, const text& value) {
        apply_setting(read_.values, name, value);
        read_.leeway.narrow_by(name, value);
    }

    /// A probe that this release lacks is passed over.
    constexpr void answer_to(const text& name) {
        if (tokens_.accept("null")) return;
        const bool is_present = tokens_.accept("true");
        if (!is_present && !tokens_.accept("false")) return tokens_.expected("true, false or null");
        const unsigned* const hashes = probe_hashes.of_name;
        const unsigned wanted = name.hash;
        int place = 0;
        while (place < probe_count && hashes[place] != wanted) ++place;
        probed_behaviours& all = read_.answers;
        if (place == probe_count) return;
        if (is_answered_[place]) return tokens_.fail(none, '`', name, "` stands twice");
        is_answered_[place] = true;
        all.clause_hashes[all.count] = probe_hashes.of_clause[place];
        all.is_present[all.count++] = is_present;
    }

    text_store store_;
    failure problem_;
    token_stream tokens_;
    calibration read_{};
    bool is_answered_[probe_count]{};
    bool has_format_ = false;
    bool has_format_version_ = false;
};

}  // namespace detail

/// For `profile{calibration}`. Throws `std::invalid_argument`, or does not compile, for any other text.
constexpr calibration read_calibration(std::string_view json) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (json.starts_with(byte_order_mark)) json.remove_prefix(byte_order_mark.size());
    return detail::calibration_reader{json}.run();
}

}  // namespace pushdown
