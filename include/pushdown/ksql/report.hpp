#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "pushdown/ksql/pipeline.hpp"
#include "pushdown/ksql/record.hpp"

namespace pushdown::ksql {

/// What each source has in its key and what in its value.
inline std::string describe(const pipeline& statements) {
    const auto part = [](std::string_view label, std::string_view form, detail::range_of<detail::field> fields) {
        detail::string_buffer columns;
        write_fields(columns, detail::source_info{.fields = fields});
        return fields.empty() ? fmt::format("  {:<5}  none\n", label)
                              : fmt::format("  {:<5}  {}: {}\n", label, form, columns.view());
    };
    std::string out;
    for (const source& created : statements.sources()) {
        const detail::source_info& info = info_of(created);
        out += fmt::format("{}{} {}, topic {}\n", out.empty() ? "" : "\n", info.kind().view(), created.name(),
                           created.topic());
        out += part("key", created.key_format(), info.keys()) + part("value", created.value_format(), info.values());
        if (!info.repartition.empty()) out += fmt::format("  its join repartitions: {}\n", info.repartition.view());
    }
    return out;
}

/// The records of each topic, with times, keys and values side by side.
inline std::string describe(std::span<const record> records) {
    std::map<std::string_view, std::vector<const record*>> by_topic;
    for (const record& next : records) by_topic[next.topic].push_back(&next);

    std::string out;
    for (const auto& [topic, written] : by_topic) {
        std::size_t time_width = std::string_view{"time"}.size();
        std::size_t key_width = std::string_view{"key"}.size();
        for (const record* next : written) {
            time_width = std::max(time_width, std::to_string(next->timestamp).size());
            key_width = std::max(key_width, next->key.dump().size());
        }
        const auto line = [&](auto time, const auto& key, const auto& value) {
            out += fmt::format("  {:>{}}  {:<{}}  {}\n", time, time_width, key, key_width, value);
        };
        out += fmt::format("{}topic {}\n", out.empty() ? "" : "\n", topic);
        line("time", "key", "value");
        for (const record* next : written) line(next->timestamp, next->key.dump(), next->value.dump());
    }
    return out;
}

inline void to_json(nlohmann::json& out, const source& created) {
    out = {{"name", created.name()},
           {"type", info_of(created).kind().view()},
           {"schema", created.schema()},
           {"topic", created.topic()},
           {"key_format", created.key_format()},
           {"value_format", created.value_format()},
           {"statement", created.statement()}};
}

}  // namespace pushdown::ksql
