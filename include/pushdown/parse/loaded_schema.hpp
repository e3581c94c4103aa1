#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "pushdown/parse/schema_binder.hpp"
#include "pushdown/parse/script_reader.hpp"
#include "pushdown/parse/script_sections.hpp"
#include "pushdown/parse/source_map.hpp"
#include "pushdown/plan/declaration.hpp"

namespace pushdown::detail {

/// Reads and binds a schema's files, and owns all that their plans point into. It never changes afterwards.
class loaded_schema {
public:
    /// Where the files are the statements of a generated header, each has its place in `declared`.
    loaded_schema(std::vector<source_text> files, std::string default_name, bool is_lenient = false,
                  range_of<declaration> declared = {})
        : database_{std::move(default_name)}, is_lenient_{is_lenient} {
        bound.has_stand_ins = is_lenient;
        failure problem;
        column_budget budget{problem};
        schema_draft draft{functions_.names, store_, budget};
        for (source_text& file : files) read(sources_.add(std::move(file)), draft, problem);
        add_stand_ins(draft);
        draft.definitions().for_each([&](const definition& copy) {
            if (copy.how.like.name.empty() || problem.failed) return;
            draft.definitions().names().report_missing(problem, copy.how.like_position, copy.how.like);
            deal_with(problem);
        });
        std::vector<std::unique_ptr<definition>> standing = std::move(draft).finish();
        for (const auto& one : standing)
            if (!declared.empty()) declared[sources_.index_of(one->written.head.position)].mark(one->written.head);
        bind(std::move(standing), budget);
        if (problem.failed) throw error_for(problem);
        locate_problems();
    }

    /// Why the relation at this index of `bound` cannot be resolved, if it cannot.
    std::optional<error> problem_of(int index) const {
        const auto found = problems_.find(index);
        return found == problems_.end() ? std::nullopt : std::optional{found->second};
    }

    /// The statements that a lenient reading has passed over.
    const std::vector<error>& faults() const { return faults_; }

    text database() const { return text{database_}; }
    const source_map& sources() const { return sources_; }

private:
    /// Throws the failure, if there is one, or notes it and lets the work go on.
    void deal_with(failure& problem, const std::string& file = {}) {
        if (!problem.failed) return;
        const error found =
            problem.position == none ? error{std::string{problem.message.view()}, {file}} : error_for(problem);
        if (!is_lenient_) throw error{found};
        if (faults_.empty() || std::string_view{faults_.back().what()} != found.what()) faults_.push_back(found);
        problem = {};
    }

    void read(const source_file& added, schema_draft& draft, failure& problem) {
        const source_text& file = added.source;
        const int start = added.first_position;
        token_stream tokens{file.text, store_, problem, dialect::clickhouse, start};
        const bool is_text = !problem.failed || problem.position != none;
        deal_with(problem, file.name);
        if (!is_text) return;
        script_reader reader{tokens, draft, functions_, database()};
        const std::vector<std::string_view> sections = section_finder{file.text, start, problem}.run();
        deal_with(problem);
        for (const std::string_view section : sections) {
            const int first = start + static_cast<int>(section.data() - file.text.data());
            const int end = first + static_cast<int>(section.size());
            for (reader.run(first, end); problem.failed;) {
                deal_with(problem);
                const int faulty = reader.moment();
                reader.run(faulty + static_cast<int>(size_of_statement(section.substr(faulty - first))), end);
            }
        }
        reader.close();
        unread_.insert(unread_.end(), reader.unread.begin(), reader.unread.end());
    }

    void add_stand_ins(schema_draft& draft) {
        for (const relation& head : std::exchange(unread_, {})) {
            if (draft.is_taken(head.id)) continue;
            auto made = std::make_unique<definition>();
            made->written.head = stand_in_for(head);
            draft.add(std::move(made));
        }
    }

    void bind(std::vector<std::unique_ptr<definition>> standing, column_budget& budget) {
        bound.names.macros = &functions_.names;
        for (const auto& one : standing) bound.add(one->written, one->made_in.database);
        for (int i = 0; i < bound.names.entries.size() && budget.has_room(); ++i) {
            bound.bind(i);
            schema_binder::item& item = bound.items[i];
            budget.spend(item.bound->graph.column_count() - item.written->graph.column_count(), standing[i]->made_at);
            // Only what could not be bound is still needed as it was written.
            if (item.problem.failed)
                unresolved_.push_back(std::move(standing[i]));
            else
                item.written = nullptr;
            standing[i].reset();
        }
        bound.names.suggests = true;
    }

    /// Only a query may stay unresolved. Of other faults, the first in the text is thrown.
    void locate_problems() {
        std::multimap<int, int> by_position;
        for (int i = 0; i < bound.names.entries.size(); ++i)
            if (const schema_binder::item& one = bound.items[i]; one.problem.failed)
                by_position.emplace(one.problem.position == none ? one.written->head.position : one.problem.position,
                                    i);
        for (const auto& [position, index] : by_position) {
            const schema_binder::item& one = bound.items[index];
            string_buffer cause;
            one.in_circle ? cause << "the views form a circle: "
                          : cause << one.written->head.id << " cannot be resolved: ";
            const error found{std::string{(cause << one.problem.message).view()},
                              sources_.locate({position, position})};
            if (!is_lenient_ && (one.in_circle || one.written->head.root == no_node)) throw error{found};
            problems_.emplace(index, found);
        }
    }

    error error_for(const failure& problem) const {
        return error{std::string{problem.message.view()}, sources_.locate({problem.position, problem.position})};
    }

    source_map sources_;
    std::string database_;
    bool is_lenient_;
    std::vector<error> faults_;
    std::vector<relation> unread_;
    text_store store_;
    stored_functions functions_;
    std::vector<std::unique_ptr<definition>> unresolved_;
    std::map<int, error> problems_;

public:
    schema_binder bound{store_};
};

}  // namespace pushdown::detail
