#include "pushdown/runtime/parameters.hpp"  // NOLINT(misc-header-include-cycle)

#include <utility>
#include <vector>

#include "pushdown/parse/type_parser.hpp"
#include "pushdown/runtime/parameter_value.hpp"
#include "pushdown/support/linkage.hpp"

namespace pushdown::detail {

/// The types of the placeholders of this name. The names of the others are offered to `hint`.
PUSHDOWN_INLINE std::vector<type> placeholder_types(std::string_view sql, const text& name, text_store& store,
                                                    suggestion& hint) {
    std::vector<type> found;
    failure ignored;  // the data of an INSERT need not be SQL
    for (token_stream tokens{sql, store, ignored}; !tokens.at_end();) {
        if (!is(tokens.take(), "{") || !is_name(tokens.current())) continue;
        const text written = tokens.take().value;
        if (!tokens.accept(":") || !is_name(tokens.current())) continue;
        if (written != name)
            hint.offer(written);
        else if (const type declared = type_parser{tokens}.parse(); tokens.accept("}"))
            found.push_back(declared);
    }
    return found;
}

PUSHDOWN_INLINE void add_parameter(statement& sent, std::string name, const type& given,
                                   std::optional<std::string> spelled) {
    for (const auto& bound : sent.parameters)
        if (bound.first == name) throw error{"the parameter `" + name + "` has a value already"};
    text_store store;
    suggestion hint{text{name}};
    const std::vector<type> wanted = placeholder_types(sent.sql, text{name}, store, hint);
    if (wanted.empty()) throw error{string_of("the statement has no parameter `", name, '`', hint)};

    std::string value = spelled ? *spelled : std::string{escaped_null};
    for (const type& declared : wanted) {
        const parameter_value one{name, declared, given};
        if (!spelled)
            one.check_null();
        else if (std::string fitted = one.fitted(*spelled); fitted != *spelled)
            value = std::move(fitted);
    }
    sent.parameters.emplace_back(std::move(name), std::move(value));
}

}  // namespace pushdown::detail
