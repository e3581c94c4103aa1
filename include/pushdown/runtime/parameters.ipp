#include "pushdown/runtime/parameters.hpp"  // NOLINT(misc-header-include-cycle)

#include <utility>
#include <vector>

#include "pushdown/parse/type_parser.hpp"
#include "pushdown/runtime/parameter_value.hpp"
#include "pushdown/support/linkage.hpp"
#include "pushdown/support/name_index.hpp"

namespace pushdown::detail {

/// The `{name:Type}` of a statement.
class placeholder_index {
public:
    /// Parameters are set one by one, so the last statement's index is kept.
    static const placeholder_index& of(const std::string& sql) {
        thread_local std::optional<placeholder_index> last;
        if (!last || last->sql_ != sql) last.emplace(sql);
        return *last;
    }

    explicit placeholder_index(std::string sql) : sql_{std::move(sql)} {
        failure ignored;  // the data of an INSERT need not be SQL
        for (token_stream tokens{sql_, store_, ignored}; !tokens.at_end();) {
            if (!is(tokens.take(), "{") || !is_name(tokens.current())) continue;
            const text name = tokens.take().value;
            if (!tokens.accept(":") || !is_name(tokens.current())) continue;
            const type declared = type_parser{tokens}.parse();
            if (!tokens.accept("}")) continue;
            if (places_.find(name) == none) {
                places_.set(name, static_cast<int>(all_.size()));
                all_.push_back({name, {}});
            }
            all_[places_.find(name)].types.push_back(declared);
        }
    }

    /// Throws `error` if there is no such placeholder.
    const std::vector<type>& types_of(const std::string& name) const {
        if (const int place = places_.find(text{name}); place != none) return all_[place].types;
        suggestion hint{text{name}};
        for (const placeholder& other : all_) hint.offer(other.name);
        throw error{string_of("the statement has no parameter `", name, '`', hint)};
    }

private:
    struct placeholder {
        text name;
        std::vector<type> types;  ///< One for each use.
    };

    std::string sql_;
    text_store store_;
    std::vector<placeholder> all_;
    name_index places_;
};

PUSHDOWN_INLINE void add_parameter(statement& sent, std::string name, const type& given,
                                   std::optional<std::string> spelled) {
    for (const auto& bound : sent.parameters)
        if (bound.first == name) throw error{"the parameter `" + name + "` has a value already"};

    std::string value = spelled ? *spelled : std::string{escaped_null};
    for (const type& declared : placeholder_index::of(sent.sql).types_of(name)) {
        const parameter_value one{name, declared, given};
        if (!spelled)
            one.check_null();
        else if (std::string fitted = one.fitted(*spelled); fitted != *spelled)
            value = std::move(fitted);
    }
    sent.parameters.emplace_back(std::move(name), std::move(value));
}

}  // namespace pushdown::detail
