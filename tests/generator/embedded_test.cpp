#include "generator/runs.hpp"
#include "pushdown/rules/rule.hpp"

namespace {

/// Wrong only for the rows that lie on the bound.
constexpr void exclude_the_bound(pushdown::filter& at) {
    const pushdown::term test = at.condition();
    if (test.is_call("greaterOrEquals")) at.add(at.call("greater", test[0], test[1]));
}
constexpr pushdown::rule off_by_one{"off_by_one", exclude_the_bound};

}  // namespace

TEST_CASE("generated queries keep their names, types and rows") {
    generator::embedded_judge server;
    generator::check_schemas({.server = server}, 20);
}

TEST_CASE("generated pages, joins and CTEs keep theirs") {
    generator::embedded_judge server;
    generator::check_schemas({.server = server, .shapes = generator::with_searches(generator::all_shapes)}, 6);
}

TEST_CASE("the generator catches an unsound rule, and its script shows that by itself") {
    generator::embedded_judge server;
    std::optional<generator::exhibit> caught;
    generator::campaign run{.server = server,
                            .shapes = generator::modelled_shapes,
                            .queries_a_schema = 5,
                            .base = pushdown::profile{}.with(off_by_one)};
    run.on_finding = [&](const std::string& /*place*/, const generator::exhibit& shown) {
        if (shown.found.kind == "other rows") caught = shown;
    };
    while (!caught && run.so_far.schemas < 200) run.try_next_schema();
    REQUIRE(caught.has_value());
    CHECK_THAT(headline(caught->found), harness::contains("off_by_one"));

    server.load({});
    std::map<std::string, std::string> answers;
    for (const auto& [name, sql] : pushdown::embedded::statements(script_of(*caught, server)))
        answers[name] = server.engine.query(sql).text();
    CHECK(answers.at("given back") != answers.at("written"));
}

TEST_CASE("a long run on the embedded engine", "[.long]") {
    generator::embedded_judge server;
    generator::run_long(server, generator::all_shapes, "100000");
}

TEST_CASE("a long run of searches, with the rules that gain only on some data", "[.long]") {
    generator::embedded_judge server;
    generator::run_long(
        server, generator::with_searches(generator::all_shapes), "20000",
        pushdown::profile{}.enable("look_up_any_keys").enable("look_up_whole_side").enable("evaluate_groups_once"));
}
