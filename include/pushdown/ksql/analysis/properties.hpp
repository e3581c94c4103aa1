#pragma once

#include "pushdown/ksql/model/statement.hpp"
#include "pushdown/parse/numbers.hpp"

namespace pushdown::ksql::detail {

/// Gives a source its topic and formats from its WITH clause, and checks that they can hold its columns.
class property_reader {
    // Before its uses, or clang would leave it undefined in constant evaluation.
    constexpr void refuse(int position, const auto&... parts) { result_.refuse(refusal::property, position, parts...); }

public:
    constexpr property_reader(script& within, statement& created)
        : result_{within}, created_{created}, made_{created.made} {}

    constexpr void apply() {
        check_names();
        made_.key.form = format::kafka;
        if (created_.is_query()) inherit();
        if (given("KAFKA_TOPIC")) made_.topic = value_of("KAFKA_TOPIC").value;
        if (given("PARTITIONS")) made_.partitions = partitions(value_of("PARTITIONS"));
        encode(made_.key, "KEY_FORMAT", "KEY_DELIMITER");
        encode(made_.value, "VALUE_FORMAT", "VALUE_DELIMITER");
        made_.key.bare = made_.key_count == 1;
        if (given("WRAP_SINGLE_VALUE")) wrap(value_of("WRAP_SINGLE_VALUE"));
        if (given("TIMESTAMP")) stamp(value_of("TIMESTAMP"));

        if (made_.topic.empty()) refuse(created_.position, made_.name, " needs a topic: add `KAFKA_TOPIC='...'`");
        if (!created_.is_query() && !given("FORMAT") && !given("VALUE_FORMAT"))
            refuse(created_.position, made_.name, " needs a format: add `VALUE_FORMAT='JSON'`");
        if (made_.fields.empty())
            result_.refuse(refusal::no_value_columns, created_.position, made_.name, " declares no columns");
        check_fit(made_.key, made_.keys(), "KEY_FORMAT");
        check_fit(made_.value, made_.values(), "VALUE_FORMAT");
    }

private:
    static constexpr text modelled[] = {"KAFKA_TOPIC",   "VALUE_FORMAT",    "KEY_FORMAT",       "FORMAT",
                                        "PARTITIONS",    "REPLICAS",        "RETENTION_MS",     "TIMESTAMP",
                                        "KEY_DELIMITER", "VALUE_DELIMITER", "WRAP_SINGLE_VALUE"};

    constexpr int find(const text& name) const {
        for (int i = 0; i < created_.properties.size(); ++i)
            if (created_.properties[i].name == name) return i;
        return none;
    }
    constexpr bool given(const text& name) const { return find(name) != none; }
    constexpr const token& value_of(const text& name) const { return created_.properties[find(name)].value; }

    constexpr void check_names() {
        for (int i = 0; i < created_.properties.size(); ++i) {
            const auto& [name, value] = created_.properties[i];
            if (find(name) != i) refuse(value.position, '`', name, "` is given twice");
            if (is_one_of(name, modelled)) continue;
            if (name == "KEY")
                refuse(value.position, "the property `KEY` is gone since ksqlDB 0.10; mark the column itself `",
                       made_.is_table ? text{"PRIMARY KEY"} : text{"KEY"}, '`');
            if (name.starts_with("WINDOW_") || name.ends_with("_SCHEMA_ID") || name.ends_with("_SCHEMA_FULL_NAME") ||
                name.ends_with("_REPRESENTATION") || name == "TIMESTAMP_FORMAT" || name == "SOURCED_BY_CONNECTOR")
                result_.leave_out(value.position, "the property ", name);
            suggestion hint{name};
            for (const text& known : modelled) hint.offer(known);
            refuse(value.position, "no property is called `", name, '`', hint);
        }
    }

    constexpr void inherit() {
        const source_info& first = created_.inputs[left_side].from;
        made_.topic = made_.name;
        made_.partitions = created_.inputs.back().from.partitions;
        made_.value = {first.value.form, first.value.delimiter};
        if (first.key.form != format::none || made_.key_count == 0) made_.key = first.key;
        if (created_.partition_by.empty() || made_.key_count > 0) return;
        made_.key = {};
        const text name = given("FORMAT") ? text{"FORMAT"} : text{"KEY_FORMAT"};
        if (given(name) && !equal_ignoring_case(value_of(name).value, "NONE"))
            refuse(value_of(name).position, "PARTITION BY NULL leaves no key to format; drop `", name, '`');
    }

    constexpr int partitions(const token& count) {
        const auto number = integer_value(count.value);
        if (number && *number > 0 && *number <= INT32_MAX) return static_cast<int>(*number);
        refuse(count.position, "`PARTITIONS` takes a positive number");
        return 0;
    }

    constexpr void encode(encoding& out, const text& format_name, const text& delimiter_name) {
        if (given("FORMAT") && given(format_name))
            refuse(value_of(format_name).position, "`FORMAT` sets both formats, so it cannot stand with `", format_name,
                   "`; write `KEY_FORMAT` and `VALUE_FORMAT`");
        if (given("FORMAT") || given(format_name))
            out.form = format_called(value_of(given("FORMAT") ? text{"FORMAT"} : format_name));
        if (out.form != format::delimited) out.delimiter = ',';
        if (!given(delimiter_name)) return;
        const token& delimiter = value_of(delimiter_name);
        if (out.form != format::delimited) refuse(delimiter.position, '`', delimiter_name, "` needs DELIMITED");
        if (delimiter.value == "TAB" || delimiter.value == "SPACE")
            out.delimiter = delimiter.value == "TAB" ? '\t' : ' ';
        else if (delimiter.value.size == 1)
            out.delimiter = delimiter.value[0];
        else
            refuse(delimiter.position, '`', delimiter_name, "` takes one ASCII character, `TAB` or `SPACE`");
    }

    constexpr format format_called(const token& name) {
        for (const format form : {format::none, format::kafka, format::json, format::delimited})
            if (equal_ignoring_case(name.value, name_of(form))) return form;
        constexpr text others[] = {"AVRO", "JSON_SR", "PROTOBUF", "PROTOBUF_NOSR"};
        if (is_one_of(name.value, others)) result_.leave_out(name.position, "the format ", name.value);
        refuse(name.position, "no format is called `", name.value, "`; write JSON, DELIMITED, KAFKA or NONE");
        return format::none;
    }

    constexpr void wrap(const token& flag) {
        made_.value.bare = equal_ignoring_case(flag.value, "FALSE");
        if (!made_.value.bare && !equal_ignoring_case(flag.value, "TRUE"))
            refuse(flag.position, "`WRAP_SINGLE_VALUE` takes TRUE or FALSE");
        if (made_.values().size != 1) refuse(flag.position, "`WRAP_SINGLE_VALUE` needs exactly one value column");
        if (!made_.value.bare && made_.value.form != format::json)
            refuse(flag.position, name_of(made_.value.form), " cannot wrap a value; drop `WRAP_SINGLE_VALUE`");
    }

    /// The property holds a name, spelled as in a statement.
    constexpr void stamp(const token& written) {
        const text& name = written.value;
        const bool quoted = name.size > 2 && (name[0] == '`' || name[0] == '"') && name[name.size - 1] == name[0];
        string_buffer wanted;
        for (const char c : quoted ? text{name.data + 1, name.size - 2} : name) wanted << (quoted ? c : upper_case(c));
        made_.timestamp = made_.find(wanted.str());
        if (made_.timestamp == none)
            result_.refuse(refusal::unknown_name, written.position, "no column `", wanted, "` to take the time from");
        else if (made_.fields[made_.timestamp].result != types::int64)
            result_.refuse(refusal::types, written.position, "the TIMESTAMP column `", wanted, "` must be a BIGINT");
    }

    constexpr void check_fit(const encoding& used, range_of<field> held, const text& name) {
        const auto unfit = [&](const auto&... what) {
            result_.refuse(refusal::format, created_.position, "the ", name_of(used.form), " format cannot hold ",
                           what..., "; set `", name, "='JSON'`");
        };
        if (used.form == format::kafka && held.size > 1)
            unfit("more than one column, and there are `", held[0].name, "` and `", held[1].name, '`');
        for (const field& column : held)
            if (used.form == format::none || (used.form == format::kafka && is_boolean(column.result)) ||
                (used.form != format::json && column.result.is_array()))
                unfit("the ", sql_type{column.result}, " column `", column.name, '`');
    }

    script& result_;
    statement& created_;
    source_info& made_;
};

}  // namespace pushdown::ksql::detail
