// What a server knows about its users, and the schema does not.
#include "cluster/comparison.hpp"
#include "cluster/shop.hpp"

namespace {

const std::string definer_view = R"(
CREATE VIEW guarded DEFINER = default SQL SECURITY DEFINER AS
    SELECT id, day, dateDiff('day', day, toDate('2026-04-11')) AS age, tenant, phone, note FROM orders FINAL;
)";

const harness::cluster& guarded_shop() {
    static const harness::cluster nodes{
        2,
        {{.name = "policy_on_views",
          .policies = {{"dated", "tenant = 1"}, {"aged", "tenant = 1"}, {"all_dated", "tenant = 1"}}},
         {.name = "policy_on_key", .policies = {{"orders", "id % 3 = 1"}}},
         {.name = "policy_on_versions", .policies = {{"orders", "tenant = 1"}}},
         {.name = "policy_by_set", .policies = {{"aged", "note IN (SELECT note FROM orders WHERE id % 2 = 0)"}}},
         {.name = "policy_by_scalar", .policies = {{"aged", "age > (SELECT count() FROM orders) / 1000000"}}},
         {.name = "policy_by_other_table", .policies = {{"aged", "tenant IN (SELECT number FROM numbers(2))"}}},
         {.name = "view_only", .grants = {"SELECT ON default.guarded"}},
         {.name = "some_columns", .grants = {"SELECT(id, age, phone, note) ON default.guarded"}},
         {.name = "filtered", .settings = {{"additional_table_filters", "{'default.orders':'tenant = 1'}"}}},
         {.name = "readonly_1", .settings = {{"readonly", "1"}}},
         {.name = "readonly_2", .settings = {{"readonly", "2"}}}}};
    [[maybe_unused]] static const bool filled = (nodes.run_everywhere(on_cluster::shop + definer_view), true);
    return nodes;
}

pushdown::query shop_query(const std::string& sql) { return pushdown::catalog::from_text(on_cluster::shop).parse(sql); }

std::string any_shop_query() {
    using namespace on_cluster;
    return GENERATE(by_shown_key, by_hidden_key, by_lookup, through_two_views, through_shards);
}

std::size_t rows_without_a_filter(const std::string& sql) {
    harness::session admin = guarded_shop().connect();
    return on_cluster::outcome_of(admin, {sql}).row_count();
}

}  // namespace

TEST_CASE("a row policy that the schema does not mention holds, and the rewrite still reads less") {
    const std::string user = GENERATE("policy_on_views", "policy_on_key", "policy_on_versions");
    const std::string sql = any_shop_query();
    CAPTURE(user, sql);
    const auto both = on_cluster::check_same_rows(guarded_shop().connect(user), shop_query(sql));
    CHECK(both.written.row_count() < rows_without_a_filter(sql));
    CHECK(both.reads_less());
}

TEST_CASE("a filter inside a view never reaches the subquery of a row policy") {
    const std::string sql = GENERATE(on_cluster::by_hidden_key, on_cluster::through_two_views);
    const pushdown::query written = shop_query(sql);
    const std::string user = GENERATE("policy_by_set", "policy_by_scalar");
    CHECK_THROWS_WITH(guarded_shop().connect(user).query(to_statement(rewrite(written))),
                      harness::contains("Disable filter_inside_view"));
    CHECK(on_cluster::check_same_rows(guarded_shop().connect("policy_by_other_table"), written).reads_less());

    const auto told = pushdown::catalog::from_text(on_cluster::shop + "CREATE ROW POLICY p ON aged USING 1 TO ALL;");
    on_cluster::check_same_rows(guarded_shop().connect(user), told.parse(sql));
}

TEST_CASE("inlining on the user's word is what passes a view's policy by") {
    harness::session reader = guarded_shop().connect("policy_on_views");
    const pushdown::query inlined = rewrite(shop_query(on_cluster::by_hidden_key), pushdown::profile{}.inline_views());
    CHECK(on_cluster::outcome_of(reader, to_statement(inlined)).row_count() ==
          rows_without_a_filter(on_cluster::by_hidden_key));
}

TEST_CASE("a view runs as its definer, whether the schema knows it or not") {
    const std::string user = GENERATE("view_only", "policy_on_key", "policy_on_versions");
    const std::string condition = GENERATE("age < 3", "phone = 'p500'");
    const bool is_known = GENERATE(true, false);
    CAPTURE(user, is_known);
    const std::string invoker_view = "CREATE VIEW guarded" + definer_view.substr(definer_view.find(" AS"));
    const auto schema = pushdown::catalog::from_text(on_cluster::shop + (is_known ? definer_view : invoker_view));
    const std::string sql = "SELECT id, note FROM guarded WHERE " + condition;
    const auto both = on_cluster::check_same_rows(guarded_shop().connect(user), schema.parse(sql));
    CHECK(both.written.row_count() == rows_without_a_filter(sql));
}

TEST_CASE("a rewrite asks for no further column of a definer's view") {
    const auto schema = pushdown::catalog::from_text(on_cluster::shop + definer_view);
    const pushdown::query written = schema.parse("SELECT id, note FROM guarded WHERE age < 3");
    CHECK(on_cluster::check_same_rows(guarded_shop().connect("some_columns"), written).written.row_count() > 0);
}

TEST_CASE("a rewrite gives no right that the reader lacks") {
    const pushdown::statement better = to_statement(rewrite(shop_query(any_shop_query())));
    CHECK_THROWS_WITH(guarded_shop().connect("view_only").query(better), harness::contains("ACCESS_DENIED"));
}

TEST_CASE("a session's own additional_table_filters is never replaced") {
    const std::string sql = any_shop_query();
    const bool is_in_profile = GENERATE(true, false);
    const auto connect = [&] {
        return is_in_profile ? guarded_shop().connect("filtered")
                             : on_cluster::with_settings(guarded_shop().connect(),
                                                         "additional_table_filters = {'default.orders': 'tenant = 1'}");
    };
    CAPTURE(sql, is_in_profile);

    SECTION("a profile that says so keeps the rows") {
        const auto told = pushdown::profile{}.set("additional_table_filters", "{'default.orders':'tenant = 1'}");
        CHECK(on_cluster::check_same_rows(connect(), shop_query(sql), told).written.row_count() <
              rows_without_a_filter(sql));
    }
    SECTION("one that does not keeps the rows, or gets an error that names the setting") {
        try {
            on_cluster::check_same_rows(connect(), shop_query(sql));
        } catch (const pushdown::embedded::error& refusal) {
            CHECK_THAT(refusal.what(), harness::contains("THROW_IF") && harness::contains("additional_table_filters"));
        }
    }
}

TEST_CASE("a user with readonly = 2 gets every rewrite") {
    const auto told = pushdown::profile{}.set("readonly", 2);
    CHECK(on_cluster::check_same_rows(guarded_shop().connect("readonly_2"), shop_query(any_shop_query()), told)
              .reads_less());
}

TEST_CASE("a user with readonly = 1 gets the rewrites that need no SETTINGS") {
    const auto told = pushdown::profile{}.set("readonly", 1);
    const std::string sql = any_shop_query();
    const auto both = on_cluster::check_same_rows(guarded_shop().connect("readonly_1"), shop_query(sql), told);
    if (sql == on_cluster::by_shown_key) CHECK(both.reads_less());
    CHECK(on_cluster::check_same_rows(guarded_shop().connect("readonly_1"), shop_query(sql), told.inline_views())
              .reads_less());
}
