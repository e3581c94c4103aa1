#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pushdown/ksql/model/source_info.hpp"

namespace pushdown::ksql {

/// A stream or table. It is a view: that of a `pipeline` is good for as long as the pipeline, or a copy of it, lives.
class source {
public:
    constexpr explicit source(const detail::source_info& info) : info_{&info} {}

    constexpr std::string_view name() const { return info_->name.view(); }
    constexpr bool is_table() const { return info_->is_table; }
    constexpr std::string_view topic() const { return info_->topic.view(); }
    constexpr std::string_view key_format() const { return name_of(info_->key.form).view(); }
    constexpr std::string_view value_format() const { return name_of(info_->value.form).view(); }

    /// The statement that creates it, on one line.
    constexpr std::string_view statement() const { return info_->statement.view(); }

    /// As ksqlDB lists columns: `ID INT KEY, V STRING`.
    std::string schema() const {
        detail::string_buffer out;
        write_fields(out, *info_);
        return std::string{out.view()};
    }

    std::vector<std::string_view> key_columns() const { return names_of(info_->keys()); }
    std::vector<std::string_view> value_columns() const { return names_of(info_->values()); }

    friend constexpr const detail::source_info& info_of(const source& viewed) { return *viewed.info_; }

private:
    static std::vector<std::string_view> names_of(detail::range_of<detail::field> fields) {
        std::vector<std::string_view> names;
        for (const detail::field& column : fields) names.push_back(column.name.view());
        return names;
    }

    const detail::source_info* info_;
};

}  // namespace pushdown::ksql
