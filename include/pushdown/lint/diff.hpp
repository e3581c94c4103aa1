#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "pushdown/lint/repository.hpp"
#include "pushdown/report/changes.hpp"

/// What a change of schema does to the views and queries. This header needs nlohmann-json.
namespace pushdown {

/// A view or a query that is read otherwise afterwards.
struct affected {
    std::string view;  ///< Empty for a query.
    location where;
    std::vector<change> changes;

    effect worst() const { return std::ranges::max(changes, {}, &change::effect).effect; }
};

struct diff_report {
    std::vector<affected> changed;
    std::vector<error> notes{};
    int views = 0;
    int queries = 0;

    std::size_t count(effect wanted) const {
        return static_cast<std::size_t>(std::ranges::count(changed, wanted, &affected::worst));
    }
};

namespace detail {

/// Compares what one query reads before and after.
class read_comparison {
public:
    std::vector<change> run(const explanation& before, const explanation& after) && {
        std::vector<const read_report*> left;
        left.reserve(before.reads.size());
        for (const read_report& read : before.reads) left.push_back(&read);
        std::vector<const read_report*> fresh;
        for (const read_report& read : after.reads) {
            const auto old = std::ranges::find(left, read.table, &read_report::table);
            if (old == left.end()) {
                fresh.push_back(&read);
            } else {
                compare(**old, read);
                left.erase(old);
            }
        }
        // A view that reads another table than it did reads that in the old one's place.
        for (std::size_t i = 0; i < fresh.size(); ++i)
            i < left.size()
                ? compare(*left[i], *fresh[i])
                : add(is_pruned(*fresh[i]) ? effect::unknown : effect::worse, fresh[i]->table + " is now read too");
        for (std::size_t i = fresh.size(); i < left.size(); ++i)
            add(effect::better, left[i]->table + " is no longer read");
        for (change& one : changes_between({{}, {}, before.warnings}, {{}, {}, after.warnings}))
            add(one.effect, std::move(one.message));
        return std::move(found_);
    }

private:
    static bool prunes(const index_report& index) { return index.prunes == answer::yes; }

    static bool is_pruned(const read_report& read) {
        return !read.doubt.empty() || prunes(read.minmax) || prunes(read.partition) || prunes(read.primary_key) ||
               std::ranges::any_of(read.skip_indexes, prunes);
    }

    static bool has_projection(const read_report& read) {
        return std::ranges::any_of(read.projections, [](const projection_report& one) {
            return one.serves == answer::yes && prunes(one.key);
        });
    }

    void add(effect how, std::string message) {
        if (std::ranges::find(found_, message, &change::message) == found_.end())
            found_.push_back({how, std::move(message)});
    }

    void compare(read_report old, read_report now) {
        old.table = now.table;
        // FINAL that a migration adds is meant, and an index that another stands in for is no loss.
        if (now.final && !old.final)
            add(effect::unknown, now.table + " is now read with FINAL, which costs more and changes the rows");
        if (now.final && !old.final) old.final = true, old.prewhere = now.prewhere;
        if (std::ranges::count_if(old.skip_indexes, prunes) == std::ranges::count_if(now.skip_indexes, prunes))
            old.skip_indexes = now.skip_indexes;
        for (change& one : changes_between({{}, {old}, {}}, {{}, {now}, {}})) add(one.effect, std::move(one.message));
        if (prunes(old.primary_key) && prunes(now.primary_key)) compare_searches(old, now);
        // Where the table's own key does as well as it did, a projection makes no difference.
        const bool is_own_key_good = now.search == key_search::binary && now.key_prefix >= old.key_prefix;
        if (has_projection(old) != has_projection(now) && !is_own_key_good)
            add(has_projection(now) ? effect::better : effect::worse,
                now.table + (has_projection(now) ? " is now" : " is no longer") + " pruned by the key of a projection");
    }

    void compare_searches(const read_report& old, const read_report& now) {
        if (old.search == key_search::binary && now.search == key_search::generic)
            add(effect::worse,
                now.table + " goes from a binary search of its primary key to a generic exclusion search");
        else if (old.search == key_search::generic && now.search == key_search::binary)
            add(effect::better,
                now.table + " goes from a generic exclusion search of its primary key to a binary search");
        else if (old.key_prefix != now.key_prefix)
            add(now.key_prefix > old.key_prefix ? effect::better : effect::worse,
                string_of("the prefix of the primary key that narrows the search of ", now.table, " goes from ",
                          old.key_prefix, " to ", now.key_prefix,
                          now.key_prefix == 1 ? text{" column"} : text{" columns"}));
    }

    std::vector<change> found_;
};

/// The name of a view or table below the query that cannot be resolved, if there is one.
inline std::string unresolved_below(const relation& query, std::set<const relation*>& seen) {
    std::string name;
    for_each_node(query.body, query.root, [&](node_id id) {
        const table_details& read = query.body.nodes[id].table();
        if (!name.empty() || !read.resolved || !seen.insert(read.source).second) return;
        if (read.source->is_stand_in) name = string_of(read.source->id);
        if (read.source->is_view()) name = unresolved_below(*read.source, seen);
    });
    return name;
}

/// What is known of a query under one schema, or why nothing is.
struct reading {
    explanation found{};
    std::optional<error> fault{};
};

reading reading_of(const auto& make_query, const profile& assumed) {
    try {
        const query subject = make_query();
        std::set<const relation*> seen;
        if (const std::string name = unresolved_below(plan_of(subject), seen); !name.empty())
            return {{}, error{name + " cannot be resolved"}};
        return {explain_with_findings(subject, assumed)};
    } catch (const error& fault) {
        return {{}, fault};
    }
}

inline std::vector<change> changes_between(const reading& before, const reading& after) {
    if (before.fault && after.fault) return {};
    if (after.fault) return {{effect::worse, "it no longer runs: " + after.fault->cause()}};
    if (before.fault) return {{effect::better, "it now runs, and did not before"}};
    return read_comparison{}.run(before.found, after.found);
}

inline reading reading_of_view(const relation_info& view, const profile& assumed) {
    if (view.problem()) return {{}, view.problem()};
    const std::optional<query> own = view.definition();
    return own ? reading_of([&] { return *own; }, assumed) : reading{};
}

/// The view's own query, and what a caller's filter on each of its columns does.
inline std::vector<change> changes_of_view(const relation_info& before, const relation_info& after,
                                           const profile& assumed) {
    const reading old = reading_of_view(before, assumed);
    const reading now = reading_of_view(after, assumed);
    std::vector<change> found = changes_between(old, now);
    if (old.fault || now.fault || before.kind() != "view" || after.kind() != "view") return found;
    for (const column_info& column : after.columns()) {
        const verdict was = verdicts::exposes_key(before, column.name, assumed);
        const verdict is = verdicts::exposes_key(after, column.name, assumed);
        if (was.is_yes() && !is.is_yes())
            found.push_back(
                {is.is_no() ? effect::worse : effect::unknown,
                 string_of("a filter on `", column.name,
                           is.is_no() ? text{"` no longer prunes: "} : text{"` may no longer prune: "}, is.reason())});
        if (was.is_no() && is.is_yes())
            found.push_back({effect::better, string_of("a filter on `", column.name, "` now prunes")});
    }
    return found;
}

/// A statement that only the new schema has, and that cannot be read, would pass for a migration that does no harm.
inline void refuse_new_faults(const catalog& before, const catalog& after, std::vector<error>& notes) {
    const std::vector<error> known = before.faults();
    for (const error& fault : after.faults()) {
        const auto is_same = [&](const error& old) {
            return old.cause() == fault.cause() && old.where().excerpt == fault.where().excerpt;
        };
        if (std::ranges::none_of(known, is_same)) throw error{fault};
    }
    notes.insert(notes.end(), known.begin(), known.end());
}

}  // namespace detail

/// The views and queries of `before`, under the schema `after`. Throws `error` if a statement that only `after` has
/// cannot be read, or if there is nothing to compare.
inline diff_report diff(const project& before, const std::vector<source_text>& after, const profile& assumed = {}) {
    const catalog old = detail::catalog_of(before.schema, before.database);
    const catalog now = detail::catalog_of(after, before.database);
    diff_report report{{}, before.notes};
    detail::note_blind_profile(assumed, report.notes);
    detail::refuse_new_faults(old, now, report.notes);
    if (old.relations().empty()) throw error{"the schema before has no table or view"};

    std::map<std::string, relation_info> earlier;
    for (const relation_info& one : old.relations()) earlier.emplace(one.name(), one);
    std::vector<relation_info> views = now.relations();
    std::erase_if(views, [](const relation_info& one) { return !one.kind().ends_with("view") && !one.problem(); });
    detail::query_finder written;
    for (const query_file& file : before.queries) written.read(file, assumed);
    for (const std::vector<error>& faults : {before.faults, written.faults, written.notes})
        report.notes.insert(report.notes.end(), faults.begin(), faults.end());
    report.views = static_cast<int>(views.size());
    report.queries = static_cast<int>(written.queries.size());
    if (report.views + report.queries == 0) throw error{"no view or query was found"};

    const auto compare_view = [&](const relation_info& view) -> affected {
        const auto was = earlier.find(view.name());
        // What was a table has no query to compare. Those that read it show what has changed.
        if (was != earlier.end() && (was->second.kind().ends_with("view") || was->second.problem()))
            return {view.name(), view.where(), detail::changes_of_view(was->second, view, assumed)};
        return {view.name(), view.where(),
                view.problem() ? std::vector<change>{{effect::worse, view.problem()->cause()}} : std::vector<change>{}};
    };
    const auto compare = [&](std::size_t i) -> std::pair<affected, std::optional<error>> {
        if (i < views.size()) return {compare_view(views[i]), std::nullopt};
        const detail::written_query& one = written.queries[i - views.size()];
        const detail::reading was = detail::reading_of([&] { return one.parse(old); }, *one.session);
        const detail::reading is = detail::reading_of([&] { return one.parse(now); }, *one.session);
        if (was.fault && is.fault)
            return {{},
                    error{"it runs under neither schema: " + is.fault->cause(),
                          is.fault->where() ? is.fault->where() : one.where()}};
        return {{{}, one.where(), changes_between(was, is)}, std::nullopt};
    };
    for (auto& [one, note] : detail::map_in_parallel(views.size() + written.queries.size(), compare)) {
        if (!one.changes.empty()) report.changed.push_back(std::move(one));
        if (note) report.notes.push_back(*note);
    }
    return report;
}

/// The queries of a repository, under two schemas of files or directories. Of its own schema only the live
/// one is used, on top of which both apply.
inline diff_report diff(const repository& files, const std::vector<std::filesystem::path>& before,
                        const std::vector<std::filesystem::path>& after, const profile& assumed = {}) {
    const auto schema_in = [&](const std::vector<std::filesystem::path>& places) {
        return read_project({.paths = {}, .schemas = places, .live_schema = files.live_schema});
    };
    const repository queries{.paths = files.paths,
                             .schemas = before,
                             .live_schema = files.live_schema,
                             .texts = files.texts,
                             .database = files.database,
                             .exclude = files.exclude};
    project old = read_project(queries);
    old.schema = schema_in(before).schema;
    const project now = schema_in(after);
    // The paths may hold the new migrations, which are not passed over.
    std::set<std::filesystem::path> applied;
    for (const source_text& file : now.schema) applied.insert(std::filesystem::weakly_canonical(file.name));
    std::erase_if(old.notes, [&](const error& note) {
        return applied.contains(std::filesystem::weakly_canonical(note.where().file));
    });
    for (const error& note : now.notes)
        if (std::ranges::find(old.notes, note.where().file, [](const error& known) { return known.where().file; }) ==
            old.notes.end())
            old.notes.push_back(note);
    return diff(old, now.schema, assumed);
}

}  // namespace pushdown
