#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>
#include <utility>

#include "pushdown/calibration.hpp"
#include "pushdown/codegen/cpp_text.hpp"
#include "pushdown/plan/setting_names.hpp"
#include "pushdown/runtime/statement.hpp"
#include "pushdown/support/error.hpp"

namespace pushdown {

/// The server that a generated header is for. If anything is said, it is the profile of all that the header declares.
struct server_description {
    std::optional<std::pair<server_version, server_version>> versions{};  ///< The first and the last.
    std::string calibration{};                                            ///< What `pushdown calibrate` printed.
    named_texts settings{};
    bool inlines_views = false;

    void take_versions(const profile& from) {
        if (data_of(from).names_version) versions = {data_of(from).first_version, data_of(from).last_version};
    }
    bool says_anything() const { return versions || !calibration.empty() || !settings.empty() || inlines_views; }
};

namespace detail {

/// Defines `schema_profile`. Throws `error` now for what would not compile.
inline std::string profile_definition(const server_description& server) try {
    std::string before;
    std::string made = "pushdown::profile{}";
    if (!server.calibration.empty()) {
        if (server.versions) throw error{"a profile names its version, so no other can go with it"};
        read_calibration(server.calibration);
        before = "\ninline constexpr auto schema_calibration = pushdown::read_calibration(" +
                 cpp_lines(server.calibration) + ");\n";
        made = "pushdown::profile{schema_calibration}";
    } else if (server.versions) {
        const auto [first, last] = *server.versions;
        static_cast<void>(profile{}.versions(first, last));
        made += fmt::format("\n    .versions({{{}, {}}}, {{{}, {}}})", first.year, first.month, last.year, last.month);
    }
    for (const auto& [name, value] : server.settings) {
        failure problem;
        check_setting(problem, none, text{name});
        throw_if_failed(problem);
        made += fmt::format("\n    .set({}, {})", cpp_string(name), cpp_string(value));
    }
    if (server.inlines_views) made += "\n    .inline_views()";
    return before + "\ninline constexpr auto schema_profile = " + made + ";\n";
} catch (const std::invalid_argument& refused) {
    throw error{refused.what()};
}

}  // namespace detail
}  // namespace pushdown
