#include "pushdown/scalars.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "builder/store.hpp"
#include "harness/catch.hpp"
#include "pushdown/dynamic.hpp"
#include "pushdown/format.hpp"

using namespace pushdown;
using harness::contains;

namespace {

using money = scalars::decimal<9, 2>;
using stage = scalars::enumeration<"'new' = -1, 'done' = 5">;

static_assert(scalars::int256{-1} < 0 && scalars::uint128{UINT64_MAX} + 1 > UINT64_MAX);
static_assert(static_cast<int>(scalars::int128{5} - 7) == -2);
static_assert(static_cast<double>(money::from_units(-1250)) == -12.5);
static_assert(scalars::uuid{"00112233-4455-6677-8899-AABBCCDDEEFF"}.low() == 0x8899AABBCCDDEEFF);
static_assert(!std::constructible_from<money, double> && !std::constructible_from<scalars::int128, double>);

constexpr auto accounts = ddl<R"(CREATE TABLE accounts (
    key UUID, balance Decimal(9, 2), big Int256, v4 IPv4, v6 IPv6, stage Enum8('new' = -1, 'done' = 5))
    ENGINE = MergeTree ORDER BY key)">;

}  // namespace

TEST_CASE("Scalars neither round nor wrap", "[scalars]") {
    using namespace scalars;
    const int128 highest{"170141183460469231731687303715884105727"};
    CHECK(to_string(-highest - 1) == "-170141183460469231731687303715884105728");
    CHECK_THROWS_AS(highest + 1, std::out_of_range);
    CHECK_THROWS_AS(-highest - 2, std::out_of_range);
    CHECK_THROWS_AS(-(-highest - 1), std::out_of_range);
    CHECK_THROWS_AS(int128{"170141183460469231731687303715884105728"}, std::out_of_range);
    CHECK_THROWS_AS(uint128{"340282366920938463463374607431768211456"}, std::out_of_range);
    CHECK_THROWS_AS(uint256{0} - 1, std::out_of_range);
    CHECK_THROWS_AS(uint128{-1}, std::out_of_range);
    CHECK_THROWS_AS(static_cast<std::int64_t>(highest), std::out_of_range);
    CHECK_THROWS_AS(static_cast<unsigned>(int128{-1}), std::out_of_range);

    CHECK(fmt::format("{:>6}", money{"0.1"} + money{"+.20"} - money{"1."}) == "  -0.7");
    CHECK(money{"-0"}.units() == 0);
    CHECK_THROWS_AS(money{"9999999.99"} + money{"0.01"}, std::out_of_range);
    CHECK_THROWS_AS(money::from_units(1LL << 32), std::out_of_range);
    for (const char* written : {"", "-", ".", "1e3", " 1", "1.2.3", "--1"})
        CHECK_THROWS_AS(money{written}, std::invalid_argument);
    CHECK_THROWS_WITH(uuid{"00112233-4455-6677-8899_aabbccddeeff"}, contains("is no UUID"));
    CHECK_THROWS_WITH(ipv4{"1.2.3.256"}, contains("is no IPv4 address"));
    CHECK_THROWS_WITH(ipv6{"12"}, contains("is no IPv6 address"));
    CHECK_THROWS_WITH(stage{"old"}, contains("`old` is no label"));
    CHECK((stage{} == "new" && stage{5} > stage{"new"}));
    CHECK(std::unordered_set{uuid{1, 2}, uuid{2, 1}, uuid{1, 2}}.size() == 2);
}

TEST_CASE("A row's scalars sort as the engine's, and go back into a filter", "[scalars]") {
    embedded::engine db = shop::db().connect();
    db.query(to_ddl<accounts>());
    db.query(
        "INSERT INTO accounts SELECT reinterpretAsUUID(MD5(toString(number))), (toInt32(number) - 3) / 4,"
        " (toInt256(number) - 3) * bitShiftLeft(toInt256(1), 200), toUInt32(cityHash64(number)),"
        " MD5(toString(number))::IPv6, if(number < 2, 'new', 'done') FROM numbers(8)");
    const auto rows = fetch(db, from<accounts>).to_vector();
    const auto count = [&](const statement& sent) { return db.query(sent).rows().size(); };
    const auto check_column = [&]<fixed_string Name>(column_ref<Name> column) {
        for (const auto& row : rows) {
            const auto value = row.template get<Name>();
            std::size_t above = 0;
            for (const auto& other : rows) above += other.template get<Name>() > value ? 1 : 0;
            const statement sent = to_statement(from<accounts>.where(column > value));
            CHECK(count(sent) == above);
            CHECK(count({inlined(sent)}) == above);
        }
        const std::vector both{rows[0].template get<Name>(), rows[1].template get<Name>()};
        CHECK(count(to_statement(from<accounts>.where(in(column, both)))) >= 2);
    };
    check_column(col<"key">);
    check_column(col<"balance">);
    check_column(col<"big">);
    check_column(col<"v4">);
    check_column(col<"v6">);
    check_column(col<"stage">);

    const auto cursor = std::tuple{stage{"new"}, money{"-0.75"}};
    CHECK(count(to_statement(from<accounts>.where(fn<"tuple">(col<"stage">, col<"balance">) > cursor))) == 7);
    enum class progress : std::int8_t { done = 5 };
    CHECK(count(to_statement(from<accounts>.where(col<"stage"> == progress::done))) == 6);

    const auto by_key = from<accounts>.where(col<"key"> == rows[0].get<"key">());
    static_assert(uses_primary_key<decltype(by_key)>());
    const catalog schema = catalog::from_text(to_ddl<accounts>());
    CHECK(count(to_statement(
              dynamic::from("accounts").where(dynamic::col("key") == rows[0].get<"key">()).build(schema))) == 1);
    db.query("DROP TABLE accounts");
}
