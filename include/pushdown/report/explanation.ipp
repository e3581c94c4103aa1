#include "pushdown/report/explanation.hpp"  // NOLINT(misc-header-include-cycle)

#include "pushdown/analysis/key_range.hpp"
#include "pushdown/analysis/model.hpp"
#include "pushdown/analysis/read_facts.hpp"
#include "pushdown/analysis/warnings.hpp"
#include "pushdown/support/linkage.hpp"
#include "pushdown/support/string_of.hpp"

namespace pushdown::detail {

class explanation_builder {
public:
    explanation_builder(const relation& query, const profile& assumed, const span_locator& locate) : locate_{locate} {
        predict(found_, query, data_of(assumed), detail_level::everything);
        result_.version = string_of(version_words{data_of(assumed)});
        result_.is_version_assumed = !data_of(assumed).names_version;
    }

    explanation run() && {
        add_layers();
        for (int i = 0; i < found_.predicates.size(); ++i) add_form(i);
        for (const blocked_predicate& stop : found_.stops) {
            const barrier_words words = words_for(stop.why);
            condition_report& line = report_for(stop.predicate, stop.place);
            line.outcome = string_of("stopped by ", words.cause, "; ", words.fix);
            line.stopped = true;
            line.where = locate_(span_of_stop(found_, stop));
        }
        for (const table_read& read : found_.reads) add_read(read);
        for (const model_warning& one : warning_analysis{found_}.run())
            result_.warnings.push_back({string_of(one.code), one.how, string_of(one.message), locate_(one.cause)});
        return std::move(result_);
    }

private:
    void add_layers() {
        for (int at = 0; at < found_.places.size(); ++at) {
            const node& n = found_.node_at(at);
            const int above = found_.places[at].above;
            const bool is_subquery =
                above != none && n.kind >= node_kind::select && found_.node_at(above).kind >= node_kind::join;
            if (above != none && n.kind > node_kind::subquery && !is_subquery) {
                layer_of_.push_back(layer_of_[above]);
                continue;
            }
            layer_of_.push_back(static_cast<int>(result_.layers.size()));
            result_.layers.push_back(
                {above == none ? -1 : layer_of_[above], above == none ? "query" : title_of(n, found_.node_at(above))});
        }
    }

    static std::string title_of(const node& n, const node& parent) {
        if (n.kind >= node_kind::select)
            return parent.kind == node_kind::set_operation ? string_of("branch of ", parent.name)
                                                           : "subquery in an expression";
        if (n.name.empty()) return "subquery";
        const text what = !n.table().resolved                ? text{}
                          : n.table().source->is_view()      ? text{"view"}
                          : n.table().source->engine.empty() ? text{"materialized view"}
                                                             : n.table().source->engine;
        return string_of(qualified_name{n.database, n.name}, n.table().final ? text{" FINAL"} : text{}) +
               (what.empty() ? "" : string_of(" (", what, ')'));
    }

    /// The condition's line in the layer of a step, made if it has none.
    condition_report& report_for(int predicate_index, int at) {
        const int id = found_.predicates[predicate_index].first;
        std::vector<condition_report>& lines = result_.layers[layer_of_[at]].conditions;
        for (auto line = lines.rbegin(); line != lines.rend() && line - lines.rbegin() < limits::nesting; ++line)
            if (line->id == id && line->outcome.empty()) return *line;
        const std::string written = string_of(shown{found_.terms, found_.written(predicate_index).term});
        return lines.emplace_back(
            condition_report{.id = id,
                             .written = written,
                             .form = string_of(shown{found_.terms, found_.predicates[predicate_index].term}),
                             .where = locate_(span_of_predicate(found_, predicate_index))});
    }

    void add_form(int index) {
        const tracked_predicate& own = found_.predicates[index];
        condition_report& line = report_for(index, own.place);
        line.starts = line.starts || own.previous == none;
        line.form = string_of(shown{found_.terms, own.term});
    }

    index_report index_of(const table_read& read, key_use arrival::* use, range_of<expr_id> key) const {
        index_report report{{},
                            read.best([use](const arrival& a) { return (a.*use).reaches; }),
                            read.best([use](const arrival& a) { return (a.*use).excludes; })};
        for (const bounded_subject& bounded :
             key_ranges(found_, read, report.reaches == answer::yes ? key : range_of<expr_id>{}, use)) {
            string_buffer out;
            write_range(out, found_.terms, bounded);
            report.ranges.emplace_back(out.view());
        }
        return report;
    }

    static index_report skip_index_of(const table_read& read, int i) {
        const auto best = [&](answer skip_use::* aspect) {
            return either(read.best([&](const arrival& a) { return a.skips[i].*aspect; }), read.serves_elements(i));
        };
        return {string_of(index_at(*read.table, i).name), best(&skip_use::reaches), best(&skip_use::excludes)};
    }

    static projection_report report_on(const table_read& read, const projection_path& path) {
        if (!read.doubt.empty())
            return {
                string_of(path.name), answer::unknown, string_of(read.doubt), {{}, answer::unknown, answer::unknown}};
        key_use all;
        for (const key_use& use : path.uses) all.and_with(use);
        return {string_of(path.name), path.serves, string_of(path.obstacle), {{}, all.reaches, all.excludes}};
    }

    void add_read(const table_read& read) {
        const relation& table = *read.table;
        read_report report{string_of(read.id.database_or_default(), '.', read.id.name), read.final, read.in_subquery};
        report.minmax = index_of(read, &arrival::minmax, partition_columns_of(table));
        report.partition = index_of(read, &arrival::partition, table.body.operands(table.partition_by));
        report.primary_key = index_of(read, &arrival::primary, primary_key_of(table));
        for (int i = 0; i < table.body.operands(table.indexes).size; ++i)
            report.skip_indexes.push_back(skip_index_of(read, i));
        report.prewhere = read.best([](const arrival& a) { return a.prewhere; });
        if (read.may_get_prewhere) report.prewhere = either(report.prewhere, answer::unknown);
        if (read.doubt.empty() && !read.reads_nothing() && read.active.use_primary_key) {
            report.primary_key.reaches = either(report.primary_key.reaches, read.sample);
            report.primary_key.prunes = either(report.primary_key.prunes, both(read.sample, answer::unknown));
        }
        for (const projection_path& path : read.projections) report.projections.push_back(report_on(read, path));
        report.search = search_of(found_, read);
        report.key_prefix = usable_prefix(use_of_primary_key(read));
        report.doubt = string_of(read.doubt.empty() ? read.may_get_more : read.doubt);
        for (const arrival& a : read.arrivals) add_arrival(read, a, report);
        if (read.final && !found_.node_at(read.place).table().final)
            result_.layers[layer_of_[read.place]].title += ", read with FINAL";
        result_.layers[layer_of_[read.place]].read = static_cast<int>(result_.reads.size());
        result_.reads.push_back(std::move(report));
    }

    void add_arrival(const table_read& read, const arrival& a, const read_report& report) {
        condition_report& line = report_for(a.predicate, read.place);
        line.form = string_of(shown{found_.terms, a.term});
        const auto note = [&line](const std::string& index, answer reaches, answer excludes) {
            if (reaches == answer::no) return;
            line.outcome += (line.outcome.empty() ? "" : ", ") + index +
                            (reaches == answer::unknown ? " (unknown)"
                             : excludes == answer::no   ? " (prunes nothing)"
                                                        : "");
        };
        if (!read.doubt.empty() || read.reads_nothing()) {
            line.outcome = read.doubt.empty() ? "nothing is read" : "unknown";
            if (!read.doubt.empty()) line.prunes = answer::unknown;
            return;
        }
        note("Min-Max", a.minmax.reaches, a.minmax.excludes);
        note("Partition", a.partition.reaches, a.partition.excludes);
        note("PrimaryKey", a.primary.reaches, a.primary.excludes);
        line.prunes = either(either(a.minmax.excludes, a.partition.excludes), a.primary.excludes);
        for (int i = 0; i < a.skips.size(); ++i) {
            note("index " + report.skip_indexes[i].name, a.skips[i].reaches, a.skips[i].excludes);
            line.prunes = either(line.prunes, a.skips[i].excludes);
        }
        if (line.outcome.empty()) line.outcome = "no index";
        note("PREWHERE", a.prewhere, answer::yes);
        if (a.prewhere == answer::no && read.final) line.outcome += ", applied after FINAL";
    }

    const span_locator& locate_;
    prediction found_;
    std::vector<int> layer_of_;
    explanation result_;
};

PUSHDOWN_INLINE explanation explanation_of(const relation& query, const profile& assumed, const span_locator& locate) {
    return explanation_builder{query, assumed, locate}.run();
}

}  // namespace pushdown::detail
