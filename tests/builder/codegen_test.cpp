#include "pushdown/codegen.hpp"

#include "harness/catch.hpp"
#include "harness/files.hpp"
#include "pushdown/codegen/declarations.hpp"
#include "pushdown/dynamic.hpp"
#include "pushdown/embedded/script.hpp"
#include "pushdown/report/explain.hpp"
#include "pushdown/rows.hpp"

using namespace pushdown;
using harness::contains;

// tests/packaging compiles a generated header, and breaks the build by changing a view.

TEST_CASE("A header declares what the migrations leave standing, sources first", "[codegen]") {
    const generated_header header = generate_header(catalog::from_text(R"(
        CREATE VIEW dm.v AS SELECT a FROM t WHERE a IN (SELECT a FROM ods.u);
        CREATE TABLE t (a UInt8) ENGINE = MergeTree ORDER BY a;
        CREATE TABLE gone (a UInt8) ENGINE = Memory;
        CREATE TABLE ods.u (a UInt8) ENGINE = Memory;
        ALTER TABLE t ADD COLUMN b String;
        DROP TABLE gone)"),
                                                    "app::db");
    CHECK(header.left_out.empty());
    CHECK_THAT(header.text, contains("namespace app::db {"));
    CHECK_THAT(header.text, contains("b String"));
    CHECK_THAT(header.text, !contains("gone"));
    CHECK_THAT(header.text, contains(",\n    ::app::db::t,\n    ::app::db::ods::u>{};"));
    CHECK(header.text.find("auto u =") < header.text.find("auto v ="));
}

TEST_CASE("A table that a column's default reads is a source too", "[codegen]") {
    const generated_header header = generate_header(catalog::from_text(R"(
        CREATE TABLE rates (rate UInt8) ENGINE = Memory;
        CREATE TABLE t (a UInt8, b UInt64 DEFAULT a * (SELECT max(rate) FROM rates)) ENGINE = Memory)"));
    CHECK(header.left_out.empty());
    CHECK_THAT(header.text, contains("::schema::rates>{};"));
}

TEST_CASE("A view that has lost its types is not inlined by the compiler either", "[codegen]") {
    const generated_header header = generate_header(catalog::from_text(R"(
        CREATE TABLE t (a UInt8) ENGINE = Memory;
        CREATE VIEW v AS SELECT arrayReduce('max', [a]) AS m FROM t;
        ALTER TABLE t MODIFY COLUMN a UInt64)"));
    CHECK_THAT(header.text, contains("auto v = pushdown::kept_as_created<"));
}

TEST_CASE("A view that cannot be resolved is left out with a warning", "[codegen]") {
    const generated_header header = generate_header(
        catalog::from_text("CREATE TABLE t (a UInt8) ENGINE = Memory; CREATE VIEW `v\n` AS SELECT b FROM t"));
    REQUIRE(header.left_out.size() == 1);
    CHECK_THAT(header.left_out[0].cause(), contains("no column `b`"));
    CHECK_THAT(header.text, contains("// Left out: \"v\\n cannot be resolved"));
}

TEST_CASE("An empty result and a bad namespace are errors", "[codegen]") {
    CHECK_THROWS_WITH(generate_header(catalog::from_text("SELECT 1")), contains("no table or view to declare"));
    CHECK_THROWS_WITH(generate_header(catalog::from_text("CREATE VIEW v AS SELECT * FROM lost")),
                      contains("no table or view `lost`"));
    const catalog schema = catalog::from_text("CREATE VIEW v AS SELECT 1");
    for (const char* name : {"", "class", "a b", "a::", "1a"})
        CHECK_THROWS_WITH(generate_header(schema, name), contains("cannot be the name of a C++ namespace"));
    CHECK_THROWS_WITH(generate_header(schema).save(harness::scratch_folder{}.path()), contains("cannot write it"));
}

TEST_CASE("What is said of the server becomes the header's profile", "[codegen]") {
    const catalog schema = catalog::from_text("CREATE TABLE t (a UInt8) ENGINE = Memory");
    const auto text_for = [&](server_description server) {
        return generate_header(schema, "db", std::move(server)).text;
    };
    CHECK_THAT(text_for({}), !contains("served_by"));
    const std::string text = text_for({.versions = {{{25, 8}, {26, 3}}}, .settings = {{"log_comment", "a\"b"}}});
    CHECK_THAT(text, contains(".versions({25, 8}, {26, 3})\n    .set(\"log_comment\", \"a\\\"b\");"));
    CHECK_THAT(text, contains("auto t = pushdown::served_by<::db::schema_profile, "));
    CHECK_THROWS_WITH(text_for({.settings = {{"finall", "1"}}}), contains("did you mean `final`?"));
    CHECK_THROWS_WITH(text_for({.versions = {{{26, 3}, {25, 8}}}}), contains("starts with the older"));
    CHECK_THROWS_AS(text_for({.calibration = "{}"}), error);
}

namespace as_generated {

inline constexpr auto server = profile{}.version(26, 7).set("use_skip_indexes", 0).inline_views();
inline constexpr auto logs = served_by<
    server, parsed_relation<"CREATE TABLE app.logs (day Date, id UInt64, INDEX by_id id TYPE minmax) ORDER BY day">>{};
inline constexpr auto secrets =
    served_by<server, under_row_policy<parsed_relation<"CREATE TABLE app.secrets (id UInt64) ORDER BY id">>>{};
inline constexpr auto aged =
    view<"aged">(from<logs>.select(col<"id">, as<"age">(dateDiff(lit<"day">, col<"day">, today()))));
inline constexpr auto newer = profile{}.version(26, 9);

inline constexpr auto padding = profile{}.set("join_use_nulls", 1);
inline constexpr auto names =
    served_by<padding, parsed_relation<"CREATE TABLE names (id UInt64, name String) ORDER BY id">>{};
struct padded_name {
    std::optional<std::string> name;
};
static_assert(
    fits_row<
        padded_name,
        decltype(from<names, "a">.left_join(from<names, "b">, col<"a.id"> == col<"b.id">).select(as<"name">(col<"b.name">)))>());

TEST_CASE("A schema's profile holds wherever a call is given none", "[codegen]") {
    const auto by_id = from<aged>.where(col<"id"> == 7);
    static_assert(!uses_skip_index(by_id));
    static_assert(uses_skip_index<with<newer>>(by_id));
    CHECK(verdicts::uses_skip_index(by_id).is_no());
    CHECK(!explain(by_id).is_version_assumed);
    const auto young = from<aged>.where(col<"age"> < 3);
    CHECK_THAT(to_sql(rewrite(young)), contains("FROM app.logs"));
    CHECK_THAT(to_sql(rewrite<newer>(young)), !contains("FROM app.logs"));

    const auto loaded = detail::catalog_of<catalog>(relations<secrets, logs>, "app");
    const query built = dynamic::from("logs").where(col<"id"> == 7).build(loaded);
    CHECK(verdicts::uses_skip_index(built).is_no());
    CHECK(verdicts::uses_skip_index(built, "by_id", newer).is_yes());
    CHECK(verdicts::uses_skip_index(loaded.parse("SELECT * FROM logs WHERE id = 7")).is_no());
    CHECK(relation_in(loaded.at("secrets")).has_row_policy);
    CHECK_FALSE(relation_in(loaded.at("logs")).has_row_policy);
}

}  // namespace as_generated

TEST_CASE("Any name becomes a C++ name", "[codegen]") {
    using detail::cpp_identifier;
    CHECK(cpp_identifier("event_v2") == "event_v2");
    CHECK(cpp_identifier("union") == "union_");
    CHECK(cpp_identifier("NULL") == "NULL_");
    CHECK(cpp_identifier("__x") == "t__x");
    CHECK(cpp_identifier("2026-q1") == "_2026_q1");
    CHECK(cpp_identifier("größe_订单") == "größe_订单");
    CHECK(cpp_identifier("a\xFF\xD0") == "axffxd0");
}

TEST_CASE("The declarations give the verdicts of the SQL that they came from", "[codegen]") {
    const auto outcome = [](const query& asked) {
        std::vector<answer> answers{verdicts::prunes_partitions(asked).value(), verdicts::no_wrong_rows(asked).value()};
        for (const read_report& read : explain(asked).reads)
            answers.insert(answers.end(), {read.partition.reaches, read.primary_key.reaches, read.prewhere});
        return answers;
    };
    for (const auto& file : std::filesystem::directory_iterator{harness::source_path("tests/conformance/cases")}) {
        CAPTURE(file.path());
        const catalog written = catalog::from_files({file.path()});
        for (const error& why : generate_header(written).left_out) FAIL_CHECK(why.cause());
        std::string definitions;
        for (const relation_info& one : written.relations()) definitions += to_ddl(one) + ";\n";
        const catalog declared = catalog::from_text(definitions);
        for (const auto& step : embedded::statements(harness::read_file(file.path()))) {
            CAPTURE(step.sql);
            if (!step.case_name.empty()) CHECK(outcome(declared.parse(step.sql)) == outcome(written.parse(step.sql)));
        }
    }
}

TEST_CASE("Real schemas lose only what cannot be resolved", "[codegen]") {
    const auto folder = harness::shared_path("real");
    if (!folder) return;
    for (const auto& file : std::filesystem::directory_iterator{*folder}) {
        if (file.path().extension() != ".sql" || file.path().stem() == "pytorch-queries") continue;
        CAPTURE(file.path());
        for (const error& why : generate_header(catalog::from_files({file.path()})).left_out)
            CHECK_THAT(why.cause(), contains("cannot be resolved"));
    }
}
