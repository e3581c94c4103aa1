#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pushdown/ksql/analysis/filter_pusher.hpp"
#include "pushdown/ksql/pipeline.hpp"

namespace pushdown::ksql {

/// The pipeline with its filters ahead of its repartitions and joins, wherever the `outputs` get the same records.
/// Other streams may get fewer. Throws `error` for an output that is not in the pipeline.
inline pipeline push_filters(const pipeline& original, const std::vector<std::string_view>& outputs) {
    detail::list<detail::text> kept;
    for (const std::string_view name : outputs) kept.push(detail::text{original[name].name()});

    const std::string sql = original.statements();
    detail::script changed;
    detail::read_script(changed, sql);
    detail::filter_pusher{changed, kept}.run();

    detail::string_buffer out;
    for (const detail::statement& created : changed.statements) {
        write_statement(out, changed.graph, created);
        out << '\n';
    }
    return pipeline{std::string{out.view()}};
}

}  // namespace pushdown::ksql
