#pragma once

#include "pushdown/ksql/model/printer.hpp"
#include "pushdown/ksql/parse/term_parser.hpp"
#include "pushdown/support/name_index.hpp"

namespace pushdown::ksql::detail {

/// Reads CREATE STREAM and CREATE TABLE. Sources are looked up here; columns stay unbound.
class statement_parser final : public term_parser {
public:
    using term_parser::term_parser;

    /// Moves to the next CREATE. False at the end, or after a failure.
    constexpr bool more() {
        while (tokens.accept(";") || skip_offset_reset()) {
        }
        return !tokens.at_end() && !result.failed();
    }

    constexpr statement next() {
        statement created;
        heading(created);
        if (tokens.accept("(")) declared_columns(created);
        if (tokens.accept("WITH")) properties(created);
        if (created.fields.empty() && !created.read_only && tokens.accept("AS")) query(created);
        if (!tokens.at_end()) tokens.expect(";");
        return created;
    }

private:
    /// The one setting that says nothing about keys or records, and that most scripts open with.
    constexpr bool skip_offset_reset() {
        if (!tokens.at("SET") || tokens.peek().value != "auto.offset.reset") return false;
        tokens.take();
        tokens.take();
        tokens.expect("=");
        tokens.take();
        return true;
    }

    constexpr void heading(statement& created) {
        constexpr text other_statements[] = {"SELECT", "INSERT", "DROP",  "ALTER",  "SET",       "UNSET",
                                             "DEFINE", "SHOW",   "LIST",  "PRINT",  "TERMINATE", "DESCRIBE",
                                             "ASSERT", "RUN",    "PAUSE", "RESUME", "EXPLAIN"};
        const token first = tokens.current();
        if (is_one_of(first.value, other_statements)) leave_out(first.position, "the statement ", folded(first.value));
        tokens.expect("CREATE");
        created.replaces = tokens.accept("OR", "REPLACE");
        created.read_only = tokens.accept("SOURCE");
        if (tokens.at("TYPE") || tokens.at("CONNECTOR") || tokens.at("SINK"))
            leave_out(first.position, "CREATE ", folded(tokens.current().value));
        created.made.is_table = tokens.accept("TABLE");
        if (!created.made.is_table && !tokens.accept("STREAM")) tokens.expected("STREAM or TABLE");
        created.if_absent = tokens.accept("IF", "NOT");
        if (created.if_absent) tokens.expect("EXISTS");
        created.position = tokens.position();
        created.made.name = name("a name");
        check_source_name(created.made.name, created.position);
        if (created.replaces && created.read_only)
            refuse(refusal::wrong_kind, first.position, "a SOURCE cannot be replaced; drop `OR REPLACE`");
    }

    /// Quotes do not lift this rule, which holds for a source's alias too.
    constexpr void check_source_name(const text& chosen, int position) {
        for (const char c : chosen)
            if (c != '-' && !is_digit(c) && !is_plain_word({&c, 1}))
                return refuse(refusal::syntax, position, "a source cannot be called `", chosen,
                              "`; use only ASCII letters, digits, `_` and `-`");
    }

    constexpr bool another(int count) {
        if (count > most_columns) leave_out(tokens.position(), "a list of more than ", most_columns, " items");
        return tokens.accept(",");
    }

    constexpr void declared_columns(statement& created) {
        source_info& made = created.made;
        name_index taken;
        do {
            const int position = tokens.position();
            const field declared{name("a column"), data_type()};
            if (is_system_name(declared.name))
                refuse(refusal::reserved_name, position, '`', declared.name,
                       "` is a system column; choose another name");
            if (taken.find(declared.name) != none)
                refuse(refusal::duplicate_name, position, "two columns are called `", declared.name, '`');
            taken.set(declared.name, position);
            created.fields.insert(key_mark(made) ? made.key_count++ : created.fields.size(), declared);
        } while (another(created.fields.size()));
        tokens.expect(")");
    }

    constexpr bool key_mark(const source_info& made) {
        const int position = tokens.position();
        if (tokens.at("HEADERS") || tokens.at("HEADER")) leave_out(position, "a HEADER column");
        const bool primary_key = tokens.accept("PRIMARY", "KEY");
        if (!primary_key && !tokens.accept("KEY")) return false;
        if (primary_key != made.is_table)
            refuse(refusal::wrong_kind, position, "a ", made.kind(), " marks its key columns with `",
                   made.is_table ? text{"PRIMARY KEY"} : text{"KEY"}, '`');
        return true;
    }

    constexpr void properties(statement& created) {
        tokens.expect("(");
        do {
            const token key = tokens.current();
            if (key.kind != token_kind::word && key.kind != token_kind::string) tokens.expected("a property");
            tokens.take();
            tokens.expect("=");
            token value = property_value();
            value.position = key.position;
            created.properties.push({folded(key.value), value});
        } while (another(created.properties.size()));
        tokens.expect(")");
    }

    constexpr token property_value() {
        if (tokens.at("-") && tokens.peek().kind == token_kind::number && tokens.accept("-"))
            return {token_kind::number, result.keep('-', tokens.take().value)};
        const token_kind kind = tokens.current().kind;
        if (kind != token_kind::string && kind != token_kind::number && !tokens.at("TRUE") && !tokens.at("FALSE"))
            tokens.expected("a string in single quotes, a number, TRUE or FALSE");
        return tokens.take();
    }

    constexpr void query(statement& created) {
        tokens.expect("SELECT");
        do created.items.push(select_item());
        while (another(created.items.size()));
        tokens.expect("FROM");
        created.inputs.push(source());
        if (join_words(created.join)) join(created);
        if (join_clause third; join_words(third))
            leave_out(third.position, "a join of three sources (join them two at a time)");
        if (tokens.at("WINDOW")) leave_out(tokens.position(), "WINDOW");
        if (tokens.accept("WHERE")) created.where = expression();
        if (tokens.accept("GROUP", "BY")) created.group_by = key_list(refusal::grouping, "GROUP BY");
        if (tokens.accept("PARTITION", "BY")) created.partition_by = key_list(refusal::partitioning, "PARTITION BY");
        if (tokens.accept("HAVING")) created.having = expression();
        if (tokens.at("EMIT", "FINAL")) leave_out(tokens.position(), "EMIT FINAL");
        if (tokens.accept("EMIT")) tokens.expect("CHANGES");
        if (tokens.at("LIMIT")) leave_out(tokens.position(), "LIMIT");
    }

    constexpr text alias() {
        const bool bare = is_free_name(tokens.current()) && !tokens.at("EMIT", "CHANGES") &&
                          !tokens.at("EMIT", "FINAL") && !tokens.at("PARTITION", "BY");
        return bare || tokens.accept("AS") ? name("an alias") : text{};
    }

    constexpr expr_id select_item() {
        const int position = tokens.position();
        if (tokens.accept("*")) return spanned(make(expr_kind::star, {}), position);
        if (is_name(tokens.current()) && is(tokens.peek(), ".") && is(tokens.peek(2), "*")) {
            const text qualifier = name("a source");
            tokens.accept(".", "*");
            return spanned(make(expr_kind::star, qualifier), position);
        }
        const expr_id value = expression();
        const text named = alias();
        return named.empty() ? value : spanned(make(expr_kind::alias, named, value), position);
    }

    constexpr input source() {
        const int position = tokens.position();
        const text wanted = name("a stream or table");
        const text named = alias();
        check_source_name(named, position);
        if (const int found = result.find(wanted); found != none)
            return {result.sources[found], named.empty() ? wanted : named, position};
        suggestion hint{wanted};
        for (const source_info& known : result.sources) hint.offer(known.name);
        refuse(refusal::unknown_name, position, "no stream or table is called `", wanted, '`', hint);
        return {};
    }

    constexpr bool join_words(join_clause& clause) {
        clause.position = tokens.position();
        if (tokens.accept("LEFT"))
            clause.type = join_type::left;
        else if (tokens.accept("RIGHT"))
            clause.type = join_type::right;
        else if (tokens.accept("FULL"))
            clause.type = join_type::full;
        else
            return tokens.accept("JOIN") || tokens.accept("INNER", "JOIN");
        tokens.accept("OUTER");
        tokens.expect("JOIN");
        return true;
    }

    constexpr void join(statement& created) {
        created.inputs.push(source());
        join_window& within = created.join.within;
        within.present = tokens.accept("WITHIN");
        if (within.present) {
            const bool lopsided = tokens.accept("(");
            within.before = within.after = duration();
            if (lopsided) {
                tokens.expect(",");
                within.after = duration();
                tokens.expect(")");
            }
            if (tokens.accept("GRACE", "PERIOD")) within.grace = duration();
        }
        tokens.expect("ON");
        created.join.condition = expression();
    }

    constexpr std::int64_t duration() {
        const auto count = integer_value(tokens.current().value);
        if (tokens.current().kind != token_kind::number || !count || *count > INT32_MAX)
            tokens.expected("a whole number below 2147483648");
        tokens.take();
        const text word = tokens.current().value;
        const text singular = !word.empty() && to_lower(word[word.size - 1]) == 's' ? word.first(word.size - 1) : word;
        for (const window_unit& unit : window_units) {
            if (!equal_ignoring_case(unit.name, singular)) continue;
            tokens.take();
            return static_cast<std::int64_t>(*count) * unit.milliseconds;
        }
        tokens.expected("DAYS, HOURS, MINUTES, SECONDS or MILLISECONDS");
        return 0;
    }

    constexpr list<expr_id> key_list(refusal why, const text& clause) {
        if (tokens.at("(", ")")) refuse(why, tokens.position(), clause, " needs at least one expression");
        list<expr_id> items = comma_separated(precedence::concat);
        if (!result.failed() && items.size() == 1 && graph[items[0]].kind == expr_kind::list) {
            const range_of<expr_id> bracketed = graph.operands(items[0]);
            items.pop();
            items.append(bracketed);
        }
        another(items.size());
        return items;
    }
};

}  // namespace pushdown::ksql::detail
