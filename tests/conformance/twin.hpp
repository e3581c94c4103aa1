#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "conformance/session_settings.hpp"
#include "pushdown/catalog.hpp"
#include "pushdown/embedded/engine.hpp"
#include "pushdown/embedded/script.hpp"

namespace conformance {

/// One script, loaded both into the library and into the engine. Its queries are kept back.
struct twin {
    explicit twin(const std::string& script) : schema{pushdown::catalog::from_text(script)} {
        server.query("SET max_threads = 1");
        for (const auto& statement : pushdown::embedded::statements(script)) {
            const std::string_view sql = statement.sql;
            if (!statement.case_name.empty() || sql.starts_with("SELECT") || sql.starts_with("WITH"))
                queries.push_back(statement);
            else
                server.query(sql);
            if (sql.starts_with("SET ")) settings.set(sql.substr(4));
        }
    }

    pushdown::catalog schema;
    session_settings settings;
    pushdown::embedded::engine server;
    std::vector<pushdown::embedded::script_statement> queries;
};

}  // namespace conformance
