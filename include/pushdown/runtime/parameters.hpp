#pragma once

#include <optional>
#include <string>

#include "pushdown/plan/type.hpp"
#include "pushdown/runtime/statement.hpp"

namespace pushdown::detail {

/// Gives the placeholders of this name a value of the type `given`: its text as a parameter, or nothing for NULL.
/// Throws `error` if there is none, if it has a value already, or if the value is not for its type.
void add_parameter(statement& sent, std::string name, const type& given, std::optional<std::string> spelled);

}  // namespace pushdown::detail

#ifndef PUSHDOWN_COMPILED
#include "pushdown/runtime/parameters.ipp"
#endif
