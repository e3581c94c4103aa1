#include "pushdown/insert.hpp"

#include <range/v3/view/generate.hpp>
#include <range/v3/view/take.hpp>
#include <ranges>

#include "builder/store.hpp"
#include "harness/catch.hpp"

using namespace pushdown;
using namespace std::literals;
using harness::contains;

namespace {

constexpr auto ledger = ddl<R"(CREATE TABLE ledger (
    id UInt64, note String DEFAULT 'none', twice UInt64 MATERIALIZED id * 2, day Date, old Date32, at DateTime,
    fine DateTime64(3, 'Asia/Tokyo'), lap Time, code FixedString(2), level Enum8('low' = 1, 'high' = 2),
    price Decimal(5, 2), big UInt256, key UUID, ip IPv6, rank Nullable(Int8), tag LowCardinality(Nullable(String)),
    tags Array(LowCardinality(String)), sizes Map(LowCardinality(String), Array(Bool)), place Point, doc Nullable(JSON),
    items Nested(price UInt8), `a b` UInt8) ENGINE = MergeTree ORDER BY id)">;

enum class urgency : std::int8_t { low = 1, high = 2 };

struct entry {
    std::uint64_t id;
    std::chrono::sys_days day;
    std::chrono::sys_days old;
    std::chrono::sys_seconds at;
    std::chrono::sys_time<std::chrono::milliseconds> fine;
    std::chrono::seconds lap;
    std::string code;
    urgency level;
    scalars::decimal<5, 2> price;
    scalars::uint256 big;
    scalars::uuid key;
    scalars::ipv6 ip;
    std::optional<std::int8_t> rank;
    std::optional<std::string> tag;
    std::vector<std::string> tags;
    std::map<std::string, std::vector<bool>> sizes;
    std::tuple<double, double> place;
    std::optional<std::string> doc;
    std::vector<std::uint8_t> items_price;

    bool operator==(const entry&) const = default;
};

struct only_id {
    std::uint64_t id;
};

struct with_ledger {
    with_ledger() { db.query(to_ddl<ledger>()); }
    ~with_ledger() { db.query("DROP TABLE ledger"); }

    std::string ask(const std::string& what) { return db.query("SELECT " + what + " FROM ledger").text(); }

    template <fixed_string Name, class T>
    void put(T value) {
        insert<ledger>(db, {typed_row<result_field<Name, T>>{std::move(value)}});
    }

    embedded::engine db = shop::db().connect();
};

}  // namespace

TEST_CASE_METHOD(with_ledger, "Every type comes back as it was inserted", "[insert]") {
    using namespace std::chrono;
    const sys_days june = shop::june_1;
    const std::vector<entry> rows{
        {1,
         june,
         1900y / 1 / 1,
         june + 1s,
         june + 5ms,
         -1s,
         "ab",
         urgency::high,
         scalars::decimal<5, 2>{"-999.99"},
         7,
         scalars::uuid{1, 2},
         scalars::ipv6{"::1"},
         -1,
         "x",
         {"a", "", std::string(200, 'b'), "a"},
         {{"k", {true, false}}, {"l", {}}},
         {1, 2},
         R"({"a":"b"})",
         {4, 5}},
        {2, {}, {}, {}, {}, {}, "cd", urgency::low, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}}};
    CHECK(insert<ledger>(db, rows) == 2);
    const statement all{"SELECT * EXCEPT (note, `a b`) FROM ledger ORDER BY id"};
    CHECK((fetch<entry>(db, all).to_vector() == rows));
    CHECK(ask("any((note, twice, level, price, key, fine))") ==
          "('none',2,'high',-999.99,'00000000-0000-0001-0000-000000000002','2026-06-01 09:00:00.005')\n");
    CHECK(insert<ledger>(db, std::vector{rows[1]}) == 1);  // whose arrays are all empty
}

TEST_CASE_METHOD(with_ledger, "Any range of any kind of row is inserted", "[insert]") {
    struct noted {
        BOOST_HANA_DEFINE_STRUCT(noted, (std::string, note), (std::uint64_t, id));
    };
    struct borrowed {
        const std::int8_t rank;
        std::string_view tag;
    };
    CHECK(insert<ledger>(db, {noted{"hana", 1}}) == 1);
    CHECK(insert<ledger>(db, std::vector<only_id>{}) == 0);
    put<"a b">(std::uint8_t{9});
    const any_connection erased{db};
    auto counting = ranges::views::generate([id = std::uint64_t{0}]() mutable { return only_id{++id}; });
    CHECK(insert<ledger>(erased, counting | ranges::views::take(300'000)) == 300'000);
    CHECK(ask("sum(id), max(`a b`), min(note)") == "45000150001\t9\thana\n");

    std::vector<std::string> tags(1000);
    for (int i = 0; i < 1000; ++i) tags[i] = std::to_string(i);
    insert<ledger>(db, tags | std::views::transform([](const std::string& tag) { return borrowed{3, tag}; }));
    CHECK(ask("sum(rank), uniqExact(tag)") == "3000\t1000\n");

    CHECK(insert<ledger>(db, fetch(shop::db(), from<shop::current>.select(col<"id">, col<"day">))) == 4);
}

TEST_CASE_METHOD(with_ledger, "A value that its column cannot hold is an error", "[insert]") {
    using namespace std::chrono;
    CHECK_THROWS_WITH(put<"day">(sys_days{1969y / 12 / 31}),
                      contains("row 1 does not fit the column `day`, which is Date: it holds the days from 1970"));
    CHECK_THROWS_AS(put<"day">(sys_days{2149y / 6 / 7}), error);
    CHECK_THROWS_WITH(put<"old">(sys_days{2300y / 1 / 1}), contains("from 1900 to 2299"));
    CHECK_THROWS_WITH(put<"at">(sys_seconds{1s * (1LL << 32)}), contains("to 2106"));
    CHECK_THROWS_WITH(put<"fine">(sys_time<milliseconds>::min()), contains("from 1900 to 2299"));
    CHECK_THROWS_WITH(put<"lap">(seconds{1000h}), contains("less than 1000 hours"));
    CHECK_THROWS_WITH(put<"code">("abc"s), contains("FixedString(2): the string has 3 bytes"));
    CHECK_THROWS_WITH(put<"level">("mid"s), contains("`mid` is no label of its Enum"));
    CHECK_THROWS_WITH(put<"level">(urgency{}), contains("0 is no value of its Enum"));
    CHECK_THROWS_WITH(put<"price">("1000"s), contains("more than 3 digits before the point"));
    CHECK_THROWS_WITH(put<"price">("0.001"s), contains("more than 2 digits after the point"));
    CHECK_THROWS_WITH(put<"big">("-1"s), contains("does not fit a UInt256"));
    CHECK_THROWS_WITH(put<"key">("nil"s), contains("`nil` is no UUID"));
    CHECK_THROWS_AS(put<"doc">("{"s), clickhouse_error);
    enum class shifted { low, high };
    CHECK_THROWS_WITH(put<"level">(shifted::high), contains("has 'low' = 1, and the row's enum has low = 0"));
    CHECK(ask("count()") == "0\n");

    put<"day">(sys_days{2149y / 6 / 6});
    put<"code">("a"s);
    put<"price">("999.990"s);
    put<"ip">("1.2.3.4"s);
    put<"level">(scalars::enumeration<"'high' = 7">{});
    CHECK(ask("max(day), max(code), max(price), max(ip), max(level)") ==
          "2149-06-06\ta\\0\t999.99\t::ffff:1.2.3.4\thigh\n");
}

TEST_CASE_METHOD(with_ledger, "The engine refuses rows for a table that has drifted", "[insert]") {
    db.query(
        "ALTER TABLE ledger MODIFY COLUMN day UInt16, MODIFY COLUMN rank Int8 DEFAULT 0, DROP COLUMN code,"
        " MODIFY COLUMN price Decimal(5, 1), MODIFY COLUMN note String MATERIALIZED ''");
    CHECK_THROWS_AS(put<"day">(shop::june_1), clickhouse_error);
    CHECK_THROWS_AS(put<"rank">(std::optional<std::int8_t>{}), clickhouse_error);
    CHECK_THROWS_AS(put<"code">("a"s), clickhouse_error);
    CHECK_THROWS_AS(put<"price">("1.25"s), clickhouse_error);
    CHECK_THROWS_AS(put<"note">("a"s), clickhouse_error);
    CHECK(ask("count(), getSetting('input_format_null_as_default')") == "0\ttrue\n");
}

TEST_CASE_METHOD(with_ledger, "What the range throws is passed on, and its rows are not kept", "[insert]") {
    const auto failing = [](int i) { return i < 500'000 ? only_id{1} : throw std::domain_error{"no more"}; };
    CHECK_THROWS_AS(insert<ledger>(db, std::views::iota(0) | std::views::transform(failing)), std::domain_error);
    CHECK(ask("count(), getSetting('input_format_null_as_default')") == "0\ttrue\n");
}
