#pragma once

#include <cstdint>

#include "pushdown/print/keywords.hpp"

namespace pushdown::detail {

enum class precedence : std::uint8_t {
    lambda,
    ternary,
    or_,
    and_,
    not_,
    is,
    between,
    comparison,
    concat,
    sum,
    product,
    zone,
    unary
};

struct infix_operator {
    text spelling;
    text function_name;  ///< Empty for the forms that are more than a word between two operands.
    precedence binds;
    text negated_name{};  ///< After NOT.
};

inline constexpr infix_operator infix_operators[] = {{"AND", "and", precedence::and_},
                                                     {"OR", "or", precedence::or_},
                                                     {"=", "equals", precedence::comparison},
                                                     {"==", "equals", precedence::comparison},
                                                     {"!=", "notEquals", precedence::comparison},
                                                     {"<>", "notEquals", precedence::comparison},
                                                     {"<", "less", precedence::comparison},
                                                     {"<=", "lessOrEquals", precedence::comparison},
                                                     {">", "greater", precedence::comparison},
                                                     {">=", "greaterOrEquals", precedence::comparison},
                                                     {"<=>", "isNotDistinctFrom", precedence::comparison},
                                                     {"IN", "in", precedence::comparison, "notIn"},
                                                     {"LIKE", "like", precedence::comparison, "notLike"},
                                                     {"ILIKE", "ilike", precedence::comparison, "notILike"},
                                                     {"REGEXP", "match", precedence::comparison},
                                                     {"||", "concat", precedence::concat},
                                                     {"+", "plus", precedence::sum},
                                                     {"-", "minus", precedence::sum},
                                                     {"*", "multiply", precedence::product},
                                                     {"/", "divide", precedence::product},
                                                     {"%", "modulo", precedence::product},
                                                     {"MOD", "modulo", precedence::product},
                                                     {"DIV", "intDiv", precedence::product},
                                                     {"GLOBAL", {}, precedence::comparison},
                                                     {"NOT", {}, precedence::comparison},
                                                     {"BETWEEN", {}, precedence::between},
                                                     {"IS", {}, precedence::is},
                                                     {"AT", {}, precedence::zone},
                                                     {"?", {}, precedence::ternary},
                                                     {"->", {}, precedence::lambda}};
inline constexpr keyword_index infix_index{infix_operators};

}  // namespace pushdown::detail
