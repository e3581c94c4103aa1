#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "pushdown/parse/numbers.hpp"
#include "pushdown/parse/token_stream.hpp"
#include "pushdown/queues/statement.hpp"

namespace pushdown::queues::detail {

using pushdown::detail::token_kind;
using pushdown::detail::token_stream;

class statement_parser {
public:
    explicit statement_parser(token_stream& tokens) : tokens_{tokens} {}

    /// Nothing if the text is some other statement. A failure is left in the token stream.
    std::optional<queue_statement> parse() {
        std::optional<queue_statement> parsed = recognise();
        if (!parsed) return parsed;
        tokens_.accept(";");
        if (!tokens_.at_end()) tokens_.expected("the end of the statement");
        return parsed;
    }

private:
    std::optional<queue_statement> recognise() {
        if (tokens_.accept("CREATE")) {
            const bool replace = tokens_.accept("OR", "REPLACE");
            if (accept_subject()) return queue_statement{create(replace)};
        } else if (tokens_.accept("ALTER")) {
            if (accept_subject()) return queue_statement{alter()};
        } else if (tokens_.accept("DROP")) {
            if (accept_subject()) return queue_statement{drop()};
        } else if (tokens_.accept("SHOW")) {
            return show();
        }
        return std::nullopt;
    }

    /// Open-source ClickHouse has `CREATE RESOURCE name (...)`, and the name may be `queue`.
    bool accept_subject() { return !is(tokens_.peek(2), "(") && tokens_.accept("RESOURCE", "QUEUE"); }

    create_queue create(bool replace) {
        const int modifier = tokens_.position();
        const bool keep = accept_if_not_exists();
        replace = tokens_.accept("OR", "REPLACE") || replace;
        if (keep && replace) tokens_.fail(modifier, "IF NOT EXISTS and OR REPLACE exclude each other");

        const int start = tokens_.position();
        const std::string queue = name("the queue's name");
        const changes wanted = body();
        if (!wanted.memory) tokens_.fail(start, "a new queue needs MEMORY = bytes");
        if (keep) return {wanted.applied_to({queue}), if_present::keep};
        return {wanted.applied_to({queue}), replace ? if_present::replace : if_present::fail};
    }

    alter_queue alter() {
        if_absent absence = if_absent::fail;
        if (tokens_.accept("IF", "EXISTS") || accept_if_not_exists())
            absence = if_absent::skip;
        else if (tokens_.accept("OR", "REPLACE"))
            absence = if_absent::create;
        return {name("the queue's name"), body(), absence};
    }

    drop_queue drop() {
        const bool if_exists = tokens_.accept("IF", "EXISTS");
        const std::string queue = name("the queue's name");
        cluster();
        return {queue, if_exists ? if_absent::skip : if_absent::fail};
    }

    std::optional<queue_statement> show() {
        queue_statement shown;
        if (tokens_.accept("CREATE")) {
            if (!accept_subject()) return std::nullopt;
            shown.action = tokens_.accept("CURRENT") ? show_create{} : show_create{name("a queue's name or CURRENT")};
        } else if (tokens_.accept("RESOURCE", "QUEUES")) {
            shown.action = show_queues{};
        } else if (accept_subject()) {
            tokens_.expect("STAT");
            shown.action = show_stat{.all = !tokens_.accept("CURRENT") && tokens_.accept("ALL")};
        } else {
            return std::nullopt;
        }
        if (tokens_.accept("FORMAT")) shown.format = name("a format");
        return shown;
    }

    bool accept_if_not_exists() {
        if (!tokens_.accept("IF", "NOT")) return false;
        tokens_.expect("EXISTS");
        return true;
    }

    std::optional<std::string> cluster() {
        if (!tokens_.accept("ON")) return std::nullopt;
        tokens_.expect("CLUSTER");
        return name("a cluster's name");
    }

    changes body() {
        changes wanted{.cluster = cluster()};
        if (tokens_.accept("SET") || !tokens_.at("TO")) {
            option(wanted);
            while (tokens_.accept(",")) option(wanted);
        }
        if (tokens_.accept("TO"))
            wanted.to = users();
        else if (!tokens_.at_end() && !tokens_.at(";"))
            tokens_.expected("a comma, TO or the end of the statement");
        return wanted;
    }

    void option(changes& wanted) {
        if (accept_option("MEMORY", wanted.memory))
            wanted.memory = number<std::uint64_t>("a whole number of bytes");
        else if (accept_option("CONCURRENCY", wanted.concurrency))
            wanted.concurrency = number<std::uint32_t>("a whole number of queries");
        else if (accept_option("ISOLATE", wanted.isolate))
            wanted.isolate = number<int>("0, 1 or 2");
        else if (accept_option("PRIORITY", wanted.priority))
            wanted.priority = level();
        else
            return tokens_.expected("MEMORY, CONCURRENCY, PRIORITY or ISOLATE");

        // The rules are the controller's. Asking after each option tells which value broke one.
        try {
            const definition sample = wanted.applied_to({"sample", {.memory = 1}});
            check(sample.name, sample.options, sample.to.names);
        } catch (const error& broken) {
            tokens_.fail(value_position_, std::string_view{broken.cause()});
        }
    }

    bool accept_option(const text& keyword, const auto& earlier) {
        if (!tokens_.at(keyword)) return false;
        if (earlier) tokens_.fail(tokens_.position(), keyword, " is given twice");
        tokens_.take();
        tokens_.expect("=");
        value_position_ = tokens_.position();
        return true;
    }

    template <class Integer>
    Integer number(const text& what) {
        const auto& found = tokens_.current();
        const auto value =
            found.kind == token_kind::number ? pushdown::detail::integer_value(found.value) : std::nullopt;
        if (!value || *value > std::numeric_limits<Integer>::max()) tokens_.expected(what);
        tokens_.take();
        return static_cast<Integer>(value.value_or(0));
    }

    priority level() {
        for (int i = static_cast<int>(priority::lowest); i <= static_cast<int>(priority::highest); ++i)
            if (tokens_.accept(text{name_of(static_cast<priority>(i))})) return static_cast<priority>(i);
        tokens_.expected("LOWEST, LOW, NORMAL, HIGH or HIGHEST");
        return priority::normal;
    }

    roles users() {
        if (tokens_.accept("NONE")) return {};
        roles listed{.all = tokens_.accept("ALL")};
        if (listed.all && !tokens_.accept("EXCEPT")) return listed;
        do {
            if (tokens_.at("ALL") || tokens_.at("NONE") || tokens_.at("CURRENT_USER"))
                tokens_.expected("a user's name");
            listed.names.push_back(name("a user's name"));
        } while (tokens_.accept(","));
        return listed;
    }

    /// Bare, quoted, or a string, as ClickHouse takes the names of users and clusters.
    std::string name(const text& what) {
        const bool is_string = tokens_.current().kind == token_kind::string && !tokens_.current().value.empty();
        return std::string{(is_string ? tokens_.take().value : tokens_.name(what)).view()};
    }

    token_stream& tokens_;
    int value_position_ = 0;
};

}  // namespace pushdown::queues::detail
