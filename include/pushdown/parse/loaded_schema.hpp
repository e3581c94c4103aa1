#pragma once

#include <algorithm>
#include <deque>
#include <memory>
#include <vector>

#include "pushdown/parse/files.hpp"
#include "pushdown/parse/script_reader.hpp"

namespace pushdown::detail {

/// Reads and binds a schema's files, and owns all that their plans point into. It never changes afterwards.
class loaded_schema {
public:
    loaded_schema(std::vector<source_text> files, std::string default_name)
        : sources_{std::move(files)}, database_{std::move(default_name)} {
        schema_draft draft{store_};
        read_all(draft);
        bound.names.macros = draft.macros;
        std::vector<std::unique_ptr<schema_draft::definition>*> written;
        for (auto& known : draft.definitions) {
            if (known->dropped) continue;
            failure problem;
            if (!known->how.like.name.empty()) draft.report_missing(problem, known->how.like_position, known->how.like);
            if (problem.failed) throw error_for(problem);
            bound.add(known->written, known->current_database);
            written.push_back(&known);
        }
        for (int i = 0; i < bound.names.entries.size(); ++i) {
            bound.bind(i);
            // Only what could not be bound is still needed as it was written.
            if (bound.items[i].problem.failed)
                unresolved_.push_back(std::move(*written[i]));
            else
                bound.items[i].written = nullptr;
            written[i]->reset();
        }
        bound.names.suggests = true;
        for (const schema_binder::item& one : bound.items)
            if (one.in_circle || (one.problem.failed && one.written->head.root == none)) throw error_for(one);
    }

    error error_for(const schema_binder::item& unbound) const {
        failure whole;
        const relation& head = unbound.written->head;
        const int position = unbound.problem.position == none ? head.position : unbound.problem.position;
        unbound.in_circle ? whole.report(position, "the views form a circle: ", unbound.problem.message)
                          : whole.report(position, head.id, " cannot be resolved: ", unbound.problem.message);
        return error_for(whole);
    }

    text database() const { return text{database_}; }

private:
    void read_all(schema_draft& draft) {
        long long next = 0;
        for (const source_text& file : sources_) {
            if (next + static_cast<long long>(file.text.size()) >= INT32_MAX)
                throw error{"the schema is longer than 2 GiB in all", {file.name}};
            starts_.push_back(static_cast<int>(next));
            failure problem;
            token_stream tokens{file.text, store_, problem, dialect::clickhouse, starts_.back()};
            script_reader{tokens, draft, functions_, database()}.run();
            if (problem.failed && problem.position == none) throw_if_failed(problem, file.name);
            if (problem.failed) throw error_for(problem);
            next += static_cast<long long>(file.text.size()) + 1;
        }
    }

    error error_for(const failure& problem) const {
        const auto file = std::ranges::upper_bound(starts_, problem.position) - starts_.begin() - 1;
        return error{std::string{problem.message.view()},
                     locate(sources_[file].name, sources_[file].text, problem.position - starts_[file])};
    }

    std::vector<source_text> sources_;
    std::string database_;
    std::vector<int> starts_;  ///< All files share one numbering of positions, as ALTER mixes them in one plan.
    text_store store_;
    std::deque<owned_relation> functions_;
    std::vector<std::unique_ptr<schema_draft::definition>> unresolved_;

public:
    schema_binder bound{store_};
};

}  // namespace pushdown::detail
