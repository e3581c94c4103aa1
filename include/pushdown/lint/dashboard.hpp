#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "pushdown/lint/json_file.hpp"
#include "pushdown/lint/script.hpp"

/// The ClickHouse queries of a Grafana dashboard, at their places in its JSON.
namespace pushdown::detail {

class dashboard_reader {
public:
    /// Throws `error` if it is no JSON.
    explicit dashboard_reader(source_text document) : file_{share(std::move(document))} {
        try {
            search(nlohmann::json::parse(file_->source.text), true, 0);
        } catch (const nlohmann::json::parse_error& refused) {
            const int place = std::max(static_cast<int>(refused.byte) - 1, 0);
            throw error{std::string{"it is no JSON: "} + refused.what(), file_->locate({place, place})};
        }
    }

    static bool may_be_dashboard(std::string_view document) {
        return document.find("\"rawSql\"") != std::string_view::npos ||
               document.find("\"panels\"") != std::string_view::npos;
    }

    /// nlohmann-json keeps no places, so this goes through the strings of the text once more.
    std::vector<query_file> queries() const {
        const std::string_view document = file_->source.text;
        std::vector<query_file> all;
        std::string_view key;
        for (std::size_t open = 0, close = 0; (open = document.find('"', open)) != std::string_view::npos;
             open = close + 1) {
            for (close = open + 1; document[close] != '"';) close += document[close] == '\\' ? 2 : 1;
            const std::string_view content = document.substr(open + 1, close - open - 1);
            if (key == "rawSql" || key == "query")
                if (source_text sql = unescaped(static_cast<int>(open + 1), static_cast<int>(close));
                    wanted_.contains(sql.text))
                    all.push_back({.source = std::move(sql), .variables = variables_});
            key = content;
        }
        return all;
    }

private:
    /// A target has the data source of its panel, unless it names one. One that has no type may be ClickHouse.
    void search(const nlohmann::json& part, bool is_clickhouse, int depth) {
        if (!part.is_structured() || depth > limits::nesting) return;
        if (const std::string type = string_in(member_of(part, "datasource"), "type"); !type.empty())
            is_clickhouse = type.find("clickhouse") != std::string::npos || type == "datasource";
        for (const char* const key : {"rawSql", "query"})
            if (const std::string sql = string_in(part, key); is_clickhouse && starts_query(sql)) wanted_.insert(sql);
        if (const std::string name = string_in(part, "name"); !name.empty() && part.contains("type"))
            variables_->emplace(name, string_in(part, "type") == "constant"
                                          ? string_in(part, "query")
                                          : string_in(member_of(part, "current"), "value"));
        for (const nlohmann::json& below : part) search(below, is_clickhouse, depth + 1);
    }

    static bool starts_query(std::string_view sql) {
        text_store store;
        failure ignored;
        const token_stream ahead{sql, store, ignored};
        return (ahead.at("SELECT") || ahead.at("WITH") || ahead.at("(", "SELECT")) &&
               ahead.peek().kind != token_kind::end;
    }

    source_text unescaped(int begin, int end) const {
        const std::string_view document = std::string_view{file_->source.text}.substr(0, end);
        derived_text sql{file_};
        for (std::size_t escape = 0; (escape = document.find('\\', begin)) != std::string_view::npos;) {
            const int at = static_cast<int>(escape);
            const bool is_pair =
                document[at + 1] == 'u' && to_lower(document[at + 2]) == 'd' && hex_value(document[at + 3]) >= 8;
            const int size = is_pair ? 12 : document[at + 1] == 'u' ? 6 : 2;
            sql.copy({begin, at});
            sql.replace({at, at + size},
                        nlohmann::json::parse(string_of('"', document.substr(at, size), '"')).get<std::string>());
            begin = at + size;
        }
        sql.copy({begin, end});
        return std::move(sql).finish();
    }

    shared_source file_;
    std::set<std::string> wanted_;
    std::shared_ptr<variable_values> variables_ = std::make_shared<variable_values>();
};

}  // namespace pushdown::detail
