#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pushdown/ksql/analysis/read_script.hpp"
#include "pushdown/ksql/source.hpp"

namespace pushdown::ksql {

/// The streams and tables that a script creates, read at run time. It never changes, and copies are cheap.
class pipeline {
public:
    /// Throws `refused` at the first statement that is. `file` is for the message.
    explicit pipeline(std::string sql, std::string file = {}) {
        auto read = std::make_shared<state>();
        read->sql = std::move(sql);
        detail::read_script(read->script, read->sql);
        if (const detail::failure& problem = read->script.problem; problem.failed)
            throw refused{read->script.reason, std::string{problem.message.view()},
                          detail::locate(std::move(file), read->sql, problem.position)};
        state_ = std::move(read);
    }

    /// In the order of their statements.
    std::vector<source> sources() const { return {state_->script.sources.begin(), state_->script.sources.end()}; }

    /// The source with exactly this name. Throws `error` if there is none.
    source operator[](std::string_view name) const {
        const detail::text wanted{name};
        if (const int found = state_->script.find(wanted); found != detail::none)
            return source{state_->script.sources[found]};
        detail::suggestion hint{wanted};
        for (const detail::source_info& known : state_->script.sources) hint.offer(known.name);
        detail::string_buffer why;
        throw error{std::string{(why << "no stream or table is called `" << wanted << '`' << hint).view()}};
    }

    /// All statements, one a line.
    std::string statements() const {
        std::string lines;
        for (const source& created : sources()) lines.append(created.statement()) += '\n';
        return lines;
    }

    friend const detail::script& script_of(const pipeline& read) { return read.state_->script; }

private:
    struct state {
        std::string sql;
        detail::script script;  ///< Points into `sql`.
    };

    std::shared_ptr<const state> state_;
};

}  // namespace pushdown::ksql
