#pragma once

#include "pushdown/parse/binding_settings.hpp"
#include "pushdown/plan/directory.hpp"
#include "pushdown/support/text_store.hpp"

namespace pushdown::detail {

/// What a binder works with.
struct binding_context {
    const directory& names;
    text_store& store;
    failure& problem;
    bool prefers_columns = false;  ///< `prefer_column_name_to_alias`.
    bool is_draft = false;         ///< A typed query that may still get its GROUP BY.
    text home_database{};          ///< As in `search_path`.
    text current_database{};
    binding_settings session{};  ///< Those of the server, or under which a view was created.
    bool checks_calls = false;   ///< Against the function table. A schema's are left to the server.
};

}  // namespace pushdown::detail
