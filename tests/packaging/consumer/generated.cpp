#include <warehouse.hpp>

using namespace pushdown;

constexpr auto one_day = from<warehouse::dds::visits>.where(col<"day"> == lit<"2026-06-01">);
static_assert(prunes_partitions<decltype(one_day)>());

static_assert(exposes_key<warehouse::new_::class_, "int">());
static_assert(exposes_key<warehouse::события, "день">());
static_assert(exposes_key<warehouse::_2_fast_xe2x98x83, "день">());
static_assert(exposes_key<warehouse::ods_, "int">());
static_assert(exposes_key<warehouse::errno_, "UserID">());
static_assert(exposes_key<warehouse::EOF_, "UserID">());
static_assert(sql_text<decltype(from<warehouse::a_b>)>.ends_with("a_b"));
static_assert(sql_text<decltype(from<warehouse::a_b_>)>.ends_with("`a-b`"));
static_assert(data_of(warehouse::schema_profile).first_version.month == 3 &&
              data_of(warehouse::schema_profile).inlines_views);
static_assert(detail::relation_of<warehouse::guarded>.has_row_policy);

int main() {
    const std::string comment = R"x('What??! "Quoted" \\ )" é ☃')x";
    return to_ddl<warehouse::ods::events>().find(comment) == std::string::npos ? 1 : 0;
}
