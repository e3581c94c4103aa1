#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "pushdown/parse/schema_binder.hpp"
#include "pushdown/parse/script_reader.hpp"
#include "pushdown/parse/script_sections.hpp"
#include "pushdown/parse/source_text.hpp"

namespace pushdown::detail {

/// Reads and binds a schema's files, and owns all that their plans point into. It never changes afterwards.
class loaded_schema {
public:
    loaded_schema(std::vector<source_text> files, std::string default_name)
        : sources_{std::move(files)}, database_{std::move(default_name)} {
        failure problem;
        column_budget budget{problem};
        schema_draft draft{functions_.names, store_, budget};
        for (const source_text& file : sources_) read(file, draft, problem);
        draft.definitions().for_each([&](const definition& copy) {
            if (copy.how.like.name.empty() || problem.failed) return;
            draft.definitions().names().report_missing(problem, copy.how.like_position, copy.how.like);
        });
        bind(std::move(draft).finish(), budget);
        if (problem.failed) throw error_for(problem);
        locate_problems();
    }

    /// Why the relation at this index of `bound` cannot be resolved, if it cannot.
    std::optional<error> problem_of(int index) const {
        const auto found = problems_.find(index);
        return found == problems_.end() ? std::nullopt : std::optional{found->second};
    }

    text database() const { return text{database_}; }

private:
    void read(const source_text& file, schema_draft& draft, failure& problem) {
        if (end_ + static_cast<long long>(file.text.size()) >= INT32_MAX)
            throw error{"the schema is longer than 2 GiB in all", {file.name}};
        const int start = starts_.emplace_back(static_cast<int>(end_));
        end_ += static_cast<long long>(file.text.size()) + 1;
        token_stream tokens{file.text, store_, problem, dialect::clickhouse, start};
        if (problem.failed && problem.position == none) throw_if_failed(problem, file.name);
        script_reader reader{tokens, draft, functions_, database()};
        for (const std::string_view section : section_finder{file.text, start, problem}.run()) {
            const int begin = start + static_cast<int>(section.data() - file.text.data());
            reader.run(begin, begin + static_cast<int>(section.size()));
        }
        if (problem.failed) throw error_for(problem);
        reader.close();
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

    /// In the order of their places, so that each file's lines are counted once. Only a query may stay unresolved.
    void locate_problems() {
        std::multimap<int, int> by_position;
        for (int i = 0; i < bound.names.entries.size(); ++i)
            if (const schema_binder::item& one = bound.items[i]; one.problem.failed)
                by_position.emplace(one.problem.position == none ? one.written->head.position : one.problem.position,
                                    i);
        std::map<std::size_t, locator> locators;
        for (const auto& [position, index] : by_position) {
            const schema_binder::item& one = bound.items[index];
            const std::size_t file = file_at(position);
            locator& place_of = locators.try_emplace(file, sources_[file].name, sources_[file].text).first->second;
            string_buffer cause;
            one.in_circle ? cause << "the views form a circle: "
                          : cause << one.written->head.id << " cannot be resolved: ";
            const error found{std::string{(cause << one.problem.message).view()}, place_of(position - starts_[file])};
            if (one.in_circle || one.written->head.root == no_node) throw error{found};
            problems_.emplace(index, found);
        }
    }

    std::size_t file_at(int position) const {
        return std::ranges::upper_bound(starts_, position) - starts_.begin() - 1;
    }

    error error_for(const failure& problem) const {
        const std::size_t file = file_at(problem.position);
        return error{std::string{problem.message.view()},
                     locate(sources_[file].name, sources_[file].text, problem.position - starts_[file])};
    }

    std::vector<source_text> sources_;
    std::string database_;
    std::vector<int> starts_;  ///< All files share one numbering of positions, as ALTER mixes them in one plan.
    long long end_ = 0;
    text_store store_;
    stored_functions functions_;
    std::vector<std::unique_ptr<definition>> unresolved_;
    std::map<int, error> problems_;

public:
    schema_binder bound{store_};
};

}  // namespace pushdown::detail
