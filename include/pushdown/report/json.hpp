#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "pushdown/catalog.hpp"
#include "pushdown/report/explanation.hpp"

/// The JSON of the command line. Unlike the other reports, this header needs nlohmann-json.
namespace pushdown {

namespace detail {

using json = nlohmann::ordered_json;

inline json json_of(answer given) { return given == answer::unknown ? json{} : json(given == answer::yes); }

inline json json_of(const location& where) {
    if (!where) return {};
    return {{"file", where.file},
            {"line", where.line},
            {"column", where.column},
            {"end_line", where.end_line},
            {"end_column", where.end_column}};
}

inline json json_of(const read_report& read) {
    std::vector<std::string> reached;
    bool known = read.doubt.empty() || !read.skip_indexes.empty();
    for (const index_report& index : read.skip_indexes) {
        if (index.reaches == answer::yes) reached.push_back(index.name);
        known = known && index.reaches != answer::unknown;
    }
    std::ranges::sort(reached);
    json projections = json::array();
    for (const projection_report& one : read.projections)
        projections.push_back({{"name", one.name}, {"serves", json_of(one.serves)}, {"key", json_of(one.key.reaches)}});
    constexpr const char* searches[] = {"none", "binary", "generic"};
    return {{"table", read.table},
            {"final", read.final},
            {"in_subquery", read.in_subquery},
            {"minmax", json_of(read.minmax.reaches)},
            {"partition", json_of(read.partition.reaches)},
            {"primary_key", json_of(read.primary_key.reaches)},
            {"skip_indexes", known ? json(reached) : json{}},
            {"prewhere", json_of(read.prewhere)},
            {"projections", std::move(projections)},
            {"search", read.search == key_search::unknown ? json{} : json(searches[static_cast<int>(read.search)])},
            {"ranges",
             {{"minmax", read.minmax.ranges},
              {"partition", read.partition.ranges},
              {"primary_key", read.primary_key.ranges}}}};
}

inline json json_of(const layer_report& layer) {
    const auto place = [](int index) { return index < 0 ? json{} : json(index); };
    json conditions = json::array();
    for (const condition_report& line : layer.conditions)
        conditions.push_back({{"id", line.id},
                              {"written", line.written},
                              {"form", line.form},
                              {"outcome", line.outcome},
                              {"stopped", line.stopped},
                              {"prunes", json_of(line.prunes)},
                              {"place", json_of(line.where)}});
    return {{"title", layer.title},
            {"parent", place(layer.parent)},
            {"read", place(layer.read)},
            {"conditions", std::move(conditions)}};
}

/// JSON has no way to hold bytes that are not UTF-8, so those are replaced.
inline std::string dumped(const json& document) {
    return document.dump(2, ' ', false, json::error_handler_t::replace) + '\n';
}

}  // namespace detail

inline std::string to_json(const explanation& subject) {
    detail::json document{{"server_version", subject.version},
                          {"server_version_assumed", subject.is_version_assumed},
                          {"reads", detail::json::array()},
                          {"warnings", detail::json::array()},
                          {"layers", detail::json::array()}};
    for (const read_report& read : subject.reads) document["reads"].push_back(detail::json_of(read));
    for (const warning& one : subject.warnings)
        document["warnings"].push_back({{"code", one.code},
                                        {"severity", to_string(one.severity)},
                                        {"message", one.message},
                                        {"place", detail::json_of(one.where)}});
    for (const layer_report& layer : subject.layers) document["layers"].push_back(detail::json_of(layer));
    return detail::dumped(document);
}

inline std::string to_json(const catalog& schema) {
    using detail::json;
    json relations = json::array();
    for (const relation_info& info : schema.relations()) {
        json columns = json::array();
        for (const column_info& column : info.columns())
            columns.push_back({{"name", column.name}, {"type", column.type ? json(*column.type) : json{}}});
        const auto problem = info.problem();
        relations.push_back({{"name", info.name()},
                             {"kind", info.kind()},
                             {"engine", info.engine()},
                             {"primary_key", info.primary_key()},
                             {"sorting_key", info.sorting_key()},
                             {"partition_key", info.partition_key()},
                             {"skip_indexes", info.skip_indexes()},
                             {"columns", std::move(columns)},
                             {"problem", problem ? json(problem->cause()) : json{}}});
    }
    return detail::dumped({{"relations", std::move(relations)}});
}

}  // namespace pushdown
