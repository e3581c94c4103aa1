#pragma once

#include <string>
#include <variant>
#include <vector>

#include "pushdown/queues/controller.hpp"
#include "pushdown/queues/detail/quoting.hpp"
#include "pushdown/queues/statement.hpp"

namespace pushdown::queues {

/// The answer to a SHOW, with each value spelled as ClickHouse would. Other statements have no columns.
struct listing {
    struct column {
        std::string name;
        std::string type;
    };
    using row = std::vector<std::string>;

    std::vector<column> columns;
    std::vector<row> rows{};
};

namespace detail {

struct execution {
    controller& queues;
    const request& asker;

    listing operator()(const create_queue& create) const {
        queues.create(create.definition, create.conflict);
        return {};
    }

    listing operator()(const alter_queue& alter) const {
        queues.alter(alter.name, alter.changes, alter.absence);
        return {};
    }

    listing operator()(const drop_queue& drop) const {
        queues.drop(drop.name, drop.absence);
        return {};
    }

    listing operator()(const show_create& show) const {
        listing shown{{{"statement", "String"}}};
        for (const status& each : show.name ? std::vector{queues.named(*show.name)} : queues.current(asker))
            shown.rows.push_back({to_sql(each.definition)});
        return shown;
    }

    listing operator()(const show_queues&) const {
        listing shown{{{"name", "String"},
                       {"concurrency", "UInt32"},
                       {"memory", "UInt64"},
                       {"isolate", "UInt8"},
                       {"priority", "Enum8('LOWEST' = 1, 'LOW' = 2, 'NORMAL' = 3, 'HIGH' = 4, 'HIGHEST' = 5)"},
                       {"roles", "Array(String)"}}};
        for (const status& each : queues.all()) {
            const options& chosen = each.definition.options;
            shown.rows.push_back({each.definition.name, std::to_string(chosen.concurrency),
                                  std::to_string(chosen.memory), std::to_string(chosen.isolate),
                                  std::string{name_of(chosen.priority)}, as_array(each.definition.to)});
        }
        return shown;
    }

    listing operator()(const show_stat& show) const {
        listing shown{{{"name", "String"},
                       {"running_query", "UInt32"},
                       {"waiting_query", "UInt32"},
                       {"grabbing_query", "UInt32"},
                       {"allocated_memory", "UInt64"},
                       {"grabbed_memory", "UInt64"},
                       {"free_memory", "UInt64"}}};
        for (const status& each : show.all ? queues.all() : queues.current(asker))
            shown.rows.push_back({each.definition.name, std::to_string(each.running_query),
                                  std::to_string(each.waiting_query), std::to_string(each.grabbing_query),
                                  std::to_string(each.allocated_memory), std::to_string(each.grabbed_memory),
                                  std::to_string(each.free_memory)});
        return shown;
    }

    static std::string as_array(roles users) {
        if (users.all) {
            for (std::string& name : users.names) name.insert(0, "EXCEPT ");
            users.names.insert(users.names.begin(), "ALL");
        }
        return '[' + comma_list(users.names, sql_string, ",") + ']';
    }
};

}  // namespace detail

/// Carries out a queue statement. `asker` says what CURRENT is.
inline listing execute(controller& queues, const queue_statement& parsed, const request& asker = {}) {
    return std::visit(detail::execution{queues, asker}, parsed.action);
}

/// A SELECT that returns the listing with its types, so that a server can print it in any format.
inline std::string to_sql(const listing& shown) {
    using detail::comma_list;
    const auto column = [](const listing::column& each) { return detail::sql_name(each.name) + ' ' + each.type; };
    const auto row = [](const listing::row& each) { return '(' + comma_list(each, detail::sql_string) + ')'; };
    const std::string structure = detail::sql_string(comma_list(shown.columns, column));
    if (shown.rows.empty()) return "SELECT * FROM null(" + structure + ')';
    return "SELECT * FROM values(" + structure + ", " + comma_list(shown.rows, row) + ')';
}

}  // namespace pushdown::queues
