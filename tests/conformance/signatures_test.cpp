// A call that the library refuses must be one that the engine refuses.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <optional>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "conformance/twin.hpp"
#include "harness/catch.hpp"
#include "harness/files.hpp"
#include "pushdown/dynamic.hpp"

namespace signature_tests {
namespace {

using namespace pushdown::detail;

// Other types than those of the probes, wherever a family has another.
constexpr const char* table = R"(
CREATE TABLE t (b Bool, u8 UInt8, u16 UInt16, u UInt32, u64 UInt64, i Int16, n Nullable(Int64), big UInt128, f Float64,
    f32 Nullable(Float32), cents Nullable(Decimal(5, 2)), wide Decimal(50, 0), s String, lc LowCardinality(String),
    lcn LowCardinality(Nullable(String)), fs FixedString(4), fs16 FixedString(16), fs26 FixedString(26), id UUID,
    ip4 IPv4, ip6 Nullable(IPv6), e Enum16('a' = 1, 'b' = 300), day Date, d32 Nullable(Date32), ts DateTime,
    t64 DateTime64(6, 'UTC'), a Array(String), au Array(UInt32), af Array(Float64), an Array(Nullable(UInt8)),
    al Array(LowCardinality(String)), ad Array(Date), aid Array(UUID), aa Array(Array(Int32)),
    at Array(Tuple(UInt8, String)), ms Map(String, UInt8), md Map(Date, String), mid Map(UUID, Array(UInt8)),
    p Tuple(UInt8, Nullable(String)), xy Tuple(x Float32, y Float32), point Point, ring Ring, dyn Dynamic, doc JSON,
    total SimpleAggregateFunction(sum, Decimal(38, 2)), newest SimpleAggregateFunction(max, DateTime64(3, 'UTC')),
    state AggregateFunction(sum, UInt8), bits AggregateFunction(groupBitmap, UInt32)) ENGINE = Memory;
INSERT INTO t (n, f32, cents, lcn, ip6, d32, an, dyn) VALUES (1, 1, 1, '1', '::1', '2026-01-02', [1], 1);
)";

// clang-format off
const std::vector<std::string> constants{
    "0", "1", "2", "-1", "300", "0.5", "true", "NULL", "[]", "[1, 2]", "['a']", "(1, 2)", "''", "'a'", "'1'", "'day'",
    "'UTC'", "'2026-01-02'", "'2026-01-02 03:04:05'", "'1 day'", "'UInt8'", "'sum'", "toDate('2026-01-02')", "now()",
    "toIntervalSecond(1)", "toIntervalMonth(1)", "toDecimal32(1, 1)", "toNullable(1)", "map(1, 'a')"};
// clang-format on
const std::vector<std::string> lambdas{"x -> 1", "x -> x", "(x, y) -> x", "(x, y) -> (x, y)"};
const std::vector<std::string> combinators{"If",       "State",   "Merge",   "Array",      "ForEach",     "OrNull",
                                           "Distinct", "ArrayIf", "IfState", "MergeIf",    "OrDefaultIf", "DistinctIf",
                                           "Map",      "ArgMax",  "IfArray", "SimpleState"};

/// Puts calls to the builder and to the engine. Only one that the builder refuses is run, on one row.
class call_trial {
public:
    call_trial() {
        for (const auto& column : both_.schema.at("t").columns()) pool_.push_back(column.name);
    }

    /// Draws calls until the engine takes one, and then changes that in one place at a time.
    void try_function(const std::string& name, const std::string& after, int draws) {
        int found = 0;
        for (int draw = 0; draw < 10 * draws && found < 2; ++draw) {
            std::vector<std::string> arguments(random_() % 4 + (draw % 8 == 0 ? random_() % 3 : 0));
            for (std::string& one : arguments) one = any_argument();
            if (!arguments.empty() && (name.starts_with("array") || name.starts_with("map")) && draw % 3 == 0)
                arguments[0] = any_of(lambdas);
            if (draw > 2 && !objection(spelled(name, arguments, after)).empty()) continue;
            draw += 9;
            if (!put(spelled(name, arguments, after))) continue;
            ++found;
            vary(name, arguments, after, draws / 2);
        }
    }

    /// Whether the engine takes it.
    bool put(const std::string& call) {
        const std::string ours = objection(call);
        ++calls_;
        try {
            both_.server.query("DESCRIBE (SELECT " + call + " FROM t)");
            if (!ours.empty()) both_.server.query("SELECT " + call + " FROM t");  // some fail only on a row
        } catch (const pushdown::embedded::error& refusal) {
            const bool is_about_arguments = std::set{34, 35, 42, 43}.contains(refusal.code());
            (is_about_arguments ? wrong_arguments_ : wrong_otherwise_).add(!ours.empty());
            return false;
        }
        if (!ours.empty()) false_refusals_.push_back(call + ": " + ours);
        return true;
    }

    const std::string& any_of(const std::vector<std::string>& all) { return all[random_() % all.size()]; }
    const std::string& any_argument() { return any_of(random_() % 3 == 0 ? constants : pool_); }

    void check(int least_calls) const {
        fmt::print(
            "calls: {} put, {} falsely refused; caught are {} of {} with wrong numbers or types of arguments, and {} "
            "of {} other refusals\n",
            calls_, false_refusals_.size(), wrong_arguments_.caught, wrong_arguments_.all, wrong_otherwise_.caught,
            wrong_otherwise_.all);
        INFO(fmt::format("{}", fmt::join(false_refusals_, "\n")));
        CHECK(false_refusals_.empty());
        CHECK(calls_ > least_calls);
        CHECK(wrong_arguments_.caught > wrong_arguments_.all / 3);
    }

private:
    struct tally {
        int all = 0;
        int caught = 0;
        void add(bool is_caught) { ++all, caught += is_caught ? 1 : 0; }
    };

    static std::string spelled(const std::string& name, const std::vector<std::string>& arguments,
                               const std::string& after) {
        return fmt::format("{}({}){}", name, fmt::join(arguments, ", "), after);
    }

    void vary(const std::string& name, std::vector<std::string> arguments, const std::string& after, int times) {
        for (std::string& place : arguments) {
            const std::string right = place;
            for (int i = 0; i < times; ++i) place = any_argument(), put(spelled(name, arguments, after));
            place = right;
        }
        arguments.push_back(any_argument());
        put(spelled(name, arguments, after));
        if (arguments.size() > 1) put(spelled(name, {arguments.begin(), arguments.end() - 2}, after));
    }

    std::string objection(const std::string& call) const {
        try {
            static_cast<void>(pushdown::dynamic::from("t").select(pushdown::dynamic::sql(call)).build(both_.schema));
            return {};
        } catch (const pushdown::error& refusal) {
            return refusal.cause();
        }
    }

    conformance::twin both_{table};
    std::mt19937 random_{16};  // NOLINT(cert-msc32-c, cert-msc51-cpp): repeatable
    std::vector<std::string> pool_;
    std::vector<std::string> false_refusals_;
    int calls_ = 0;
    tally wrong_arguments_;
    tally wrong_otherwise_;
};

/// Only functions that the probes found harmless are called, under their aliases too.
void try_functions(call_trial& trial, int stride, int draws) {
    std::istringstream records{measured_functions::names};
    int place = 0;
    for (std::string record; records >> record;) {
        const std::string name = record.substr(0, record.find(':'));
        const pushdown::function& entry = find_function_name(text{name}).entry();
        if (place++ % stride != 0 || entry.determinism != pushdown::determinism::pure) continue;
        if (is_membership(find_function(text{name}).role)) continue;  // its second argument may be a table
        trial.try_function(name, entry.kind == function_kind::window ? " OVER (ORDER BY u)" : "", draws);
        if (entry.kind != function_kind::aggregate) continue;
        trial.try_function(name + trial.any_of({"(2)", "(0.5)", "(0.5, 0.9)"}), "", draws / 2);
        for (int i = 0; i < 2; ++i) trial.try_function(name + trial.any_of(combinators), "", draws / 2);
    }
}

void try_operators(call_trial& trial, int times) {
    for (int i = 0; i < times; ++i) {
        const std::string left = trial.any_argument();
        const std::string symbol = trial.any_of({"+", "-", "*", "/", "%", "+", "-", "AND", "LIKE", "<"});
        trial.put(fmt::format("({}) {} ({})", left, symbol, trial.any_argument()));
    }
}

/// Holds each call in a bound query or table to the function table, as if it had been built in C++.
class corpus_check {
public:
    void add(const relation& subject) {
        graph_ = subject.body;
        seen_.clear();
        visit(subject.root);
        for (const named_column& column : graph_.columns_in(subject.declared)) visit(column.value);
        for (const expr_id key : {subject.partition_by, subject.order_by, subject.indexes}) visit(key);
    }

    /// Each query is bound to the definitions before it. What the library cannot read or resolve is passed over.
    void add_script(std::string_view script, std::string definitions) {
        std::optional<pushdown::catalog> schema;
        statement_splitter splitter{script};
        for (auto one = splitter.next(); !one.tokens.empty(); one = splitter.next()) {
            // ClickHouse's tests say after the semicolon what they expect to fail.
            const std::string_view lines = script.substr(one.begin, script.find('\n', one.end) - one.begin);
            const std::string sql{script.substr(one.begin, one.end - one.begin)};
            if (lines.find("serverError") != std::string_view::npos || is(one.tokens[0], "INSERT")) continue;
            if (is(one.tokens[0], "SELECT") || is(one.tokens[0], "WITH")) {
                add_query(sql, definitions, schema);
            } else if (!is(one.tokens[0], "EXPLAIN")) {
                definitions += sql + "\n;\n";
                schema.reset();
            }
        }
        if (!schema) load(definitions);
    }

    int calls = 0;
    int unread = 0;
    std::set<std::string> refused;

private:
    pushdown::catalog load(const std::string& definitions) {
        auto schema = pushdown::catalog::lenient({{"definitions", definitions}});
        for (const auto& info : schema.relations())
            if (!info.problem() && relations_.insert(to_ddl(info)).second) add(relation_in(info));
        return schema;
    }

    /// A table that is missing is given any column.
    void add_query(const std::string& sql, std::string& definitions, std::optional<pushdown::catalog>& schema) {
        if (!schema) schema = load(definitions);
        try {
            add(plan_of(schema->parse(sql)));
        } catch (const pushdown::error& refusal) {
            const std::string& why = refusal.cause();
            const std::size_t start = why.find('`') + 1;
            const std::string stand_in = fmt::format("CREATE TABLE {} ENGINE = Distributed(shards, far, away);\n",
                                                     why.substr(start, why.find('`', start) - start));
            if (!why.starts_with("no table or view") || definitions.find(stand_in) != std::string::npos) {
                ++unread;
                return;
            }
            schema.reset();
            add_query(sql, definitions += stand_in, schema);
        }
    }

    void visit(node_id id) {
        if (id == no_node) return;
        const node& n = graph_.nodes[id];
        visit(n.input);
        visit(n.right);
        for_each_clause(n, [this](expr_id clause) { visit(clause); });
        for (const named_column& column : graph_.columns_in(n.columns)) visit(column.value);
    }

    void visit(expr_id id) {
        if (id == no_expr || !seen_.insert(id).second) return;
        const expr& e = graph_[id];
        const range_of<expr_id> operands = graph_.operands(id);
        for (const expr_id operand : operands) visit(operand);
        if (e.kind == expr_kind::subquery) visit(e.node);
        if (e.kind != expr_kind::call || (e.role == op::cast && operands.size == 1)) return;  // the binder's own
        ++calls;
        failure problem;
        const int parameters = std::max(e.index, 0);
        if (e.callee->kind == function_kind::unknown)
            binding::check_name(e, {}, problem);
        else
            binding::argument_check{graph_, id, {operands.data + parameters, operands.size - parameters}, problem}
                .against_measured();
        if (problem.failed) refused.emplace(problem.message.view());
    }

    plan_view graph_{};
    std::set<expr_id> seen_;
    std::set<std::string> relations_;
};

void check_corpus(const std::filesystem::path& folder, int least_calls) {
    corpus_check corpus;
    for (const auto& file : std::filesystem::recursive_directory_iterator{folder}) {
        if (file.path().extension() != ".sql") continue;
        const bool is_pytorch = file.path().stem() == "pytorch-queries";
        const auto schema = file.path().parent_path() / (is_pytorch ? "pytorch-schema.sql" : "schema.sql");
        const bool needs_schema = exists(schema) && schema != file.path();
        corpus.add_script(harness::read_file(file.path()), needs_schema ? harness::read_file(schema) : "");
    }
    fmt::print("{}: {} calls checked, {} queries not read\n", folder.filename().string(), corpus.calls, corpus.unread);
    INFO(fmt::format("{}", fmt::join(corpus.refused, "\n")));
    CHECK(corpus.refused.empty());
    CHECK(corpus.calls > least_calls);
}

TEST_CASE("no call is refused that the engine takes", "[signatures]") {
    call_trial trial;
    try_functions(trial, 41, 12);
    try_operators(trial, 300);
    trial.check(1000);
}

TEST_CASE("no call is refused that the engine takes, of any function", "[.long]") {
    call_trial trial;
    try_functions(trial, 1, 24);
    try_operators(trial, 10'000);
    trial.check(50'000);
}

TEST_CASE("no call in our own scripts or in other projects' is refused", "[.long]") {
    check_corpus(harness::source_path("tests"), 3000);
    for (const char* const name : {"real", "upstream"})
        if (const auto folder = harness::shared_path(name)) check_corpus(*folder, 1000);
}

}  // namespace
}  // namespace signature_tests
