#include <fmt/format.h>

#include <range/v3/range/conversion.hpp>
#include <range/v3/view/chunk.hpp>
#include <range/v3/view/filter.hpp>
#include <range/v3/view/take.hpp>
#include <range/v3/view/transform.hpp>
#include <ranges>
#include <sstream>

#include "builder/store.hpp"
#include "harness/catch.hpp"

using namespace pushdown;
using namespace std::literals;
using harness::contains;

namespace {

struct order_line {
    BOOST_HANA_DEFINE_STRUCT(order_line, (std::optional<std::string>, coupon), (std::uint64_t, id));
};

constexpr auto order_lines = from<shop::current>.select(col<"id">, col<"coupon">).order_by(col<"id">);

template <class T>
using row_with = typed_row<result_field<"x", T>>;

std::string bytes_of(std::string_view select) { return shop::db().query(select, row_format).text(); }

chunk_source byte_by_byte(std::string_view bytes) {
    return [bytes]() mutable {
        const std::string_view piece = bytes.substr(0, 1);
        bytes.remove_prefix(piece.size());
        return piece;
    };
}

/// The value of an expression, read from both formats as the C++ type that its ClickHouse type maps to.
template <fixed_string Type, class T = detail::cpp_type<Type>>
T value_as(const std::string& expression_text) {
    statement sent{"SELECT CAST(" + expression_text + ", {type:String}) AS x FROM numbers(2)"};
    set_parameter(sent, "type", Type.view());
    const auto rows = embedded::fetch<row_with<T>>(shop::db(), sent).to_vector();
    sent.settings = {{"output_format_native_write_json_as_string", "1"}};
    const std::string blocks = shop::db().query(sent, "Native").text();
    CHECK((read_rows<row_with<T>>(byte_by_byte(blocks), binary_format::native).to_vector() == rows));
    return rows.at(1).template get<0>();
}

struct plain_line {
    std::optional<std::string> coupon;
    std::uint64_t id = 0;
};

static_assert(std::ranges::input_range<row_stream<plain_line>> && std::ranges::view<row_stream<plain_line>>);
static_assert(ranges::input_range<row_stream<plain_line>> && ranges::view_<row_stream<plain_line>>);
static_assert(!std::ranges::forward_range<row_stream<plain_line>> && !ranges::forward_range<row_stream<plain_line>>);
static_assert(std::ranges::view<text_rows> && ranges::view_<text_rows> && ranges::random_access_range<text_rows>);
static_assert(fits_row<plain_line, decltype(order_lines)>());
static_assert(
    std::same_as<row_of<decltype(order_lines)>,
                 typed_row<result_field<"id", std::uint64_t>, result_field<"coupon", std::optional<std::string>>>>);
static_assert(fits_row<order_line, decltype(order_lines)>());
static_assert(!fits_row<order_line, decltype(from<shop::current>)>());
static_assert(!fits_row<order_line, decltype(from<shop::current>.select(col<"coupon">, as<"id">(col<"customer">)))>());

}  // namespace

TEST_CASE("A row is read by name, by structured binding or into a struct", "[rows]") {
    const auto all = embedded::fetch(shop::db(), from<shop::current>.order_by(col<"id">)).to_vector();
    REQUIRE(all.size() == 4);
    CHECK(all[0].get<"day">() == shop::june_1);
    CHECK(all[0].get<"tags">() == std::vector{"gift"s, "rush"s});
    CHECK(all[3].get<"total">() == 40);
    CHECK(all[0] != all[1]);

    std::string seen;
    for (const auto& [id, coupon] : embedded::fetch(shop::db(), order_lines))
        seen += std::to_string(id) + coupon.value_or("-");
    CHECK(seen == "1-2SUN3-4-");

    CHECK((embedded::fetch<order_line>(shop::db(), order_lines) | ranges::views::transform(&order_line::id) |
           ranges::to_vector) == std::vector<std::uint64_t>{1, 2, 3, 4});
    CHECK(embedded::fetch(shop::db(), order_lines.where(col<"id"> > 9)).to_vector().empty());
}

TEST_CASE("A plain struct is matched by the names of its members", "[rows]") {
    struct span {
        std::uint8_t last;
        std::uint8_t first;
        std::vector<std::uint8_t> items_größe;  // NOLINT(readability-identifier-naming)
    };
    const span read = read_rows<span>(bytes_of("SELECT 1 AS first, [3] AS `items.größe`, 2 AS last")).to_vector().at(0);
    CHECK((read.first == 1 && read.last == 2 && read.items_größe.at(0) == 3));

#define EIGHT(x) x##0, x##1, x##2, x##3, x##4, x##5, x##6, x##7
#define SIXTY_FOUR(x) \
    EIGHT(x##0), EIGHT(x##1), EIGHT(x##2), EIGHT(x##3), EIGHT(x##4), EIGHT(x##5), EIGHT(x##6), EIGHT(x##7)
    struct widest {
        std::uint8_t SIXTY_FOUR(m0), SIXTY_FOUR(m1);
    };
#undef SIXTY_FOUR
#undef EIGHT
    std::string select = "SELECT 0 AS m000";
    for (int i = 127; i > 0; --i) select += fmt::format(", {0} AS m{0:03o}", i);
    const widest wide = read_rows<widest>(bytes_of(select)).to_vector().at(0);
    CHECK((wide.m001 == 1 && wide.m100 == 64 && wide.m177 == 127));
}

TEST_CASE("Rows compose with the views of range-v3 and of the standard library", "[rows]") {
    const auto lines = [] { return embedded::fetch<plain_line>(shop::db(), order_lines); };
    const auto is_plain = [](const plain_line& line) { return !line.coupon; };
    using ids = std::vector<std::uint64_t>;
    CHECK((lines() | ranges::views::filter(is_plain) | ranges::views::transform(&plain_line::id) |
           ranges::to<std::vector>) == ids{1, 3, 4});
    ids seen;
    for (const auto id :
         lines() | std::views::filter(is_plain) | std::views::transform(&plain_line::id) | std::views::drop(1))
        seen.push_back(id);
    CHECK(seen == ids{3, 4});
    seen.clear();
    for (auto&& batch : lines() | ranges::views::chunk(3)) seen.push_back(ranges::distance(batch));
    CHECK(seen == ids{3, 1});
    CHECK(row_stream<plain_line>{}.to_vector().empty());
}

TEST_CASE("Every readable type has its value", "[rows]") {
    using namespace std::chrono;
    CHECK(value_as<"Bool">("1"));
    CHECK(value_as<"Int16">("-300") == -300);
    CHECK(value_as<"Float32">("0.5") == 0.5F);
    CHECK(value_as<"Date32">("'1950-02-28'") == sys_days{1950y / 2 / 28});
    CHECK(value_as<"DateTime('Asia/Tokyo')">("'2100-01-01 09:00:01'") == sys_days{2100y / 1 / 1} + 1s);
    CHECK(value_as<"DateTime64(3, 'UTC')">("'1969-12-31 23:59:59.5'") == sys_time<milliseconds>{-500ms});
    CHECK(value_as<"FixedString(3)">("'ab'") == "ab\0"s);
    CHECK(value_as<"Enum8('a, \\')' = -1, 'b' = 2)">("-1").name() == "a, ')");
    CHECK(value_as<"Enum16('big' = 1000)">("'big'").number() == 1000);
    CHECK(value_as<"LowCardinality(Nullable(String))">("NULL") == std::nullopt);
    CHECK(value_as<"SimpleAggregateFunction(sum, UInt64)">("5") == 5);
    CHECK(value_as<"Array(Array(Nullable(UInt8)))">("[[1, NULL], []]") ==
          std::vector<std::vector<std::optional<std::uint8_t>>>{{1, std::nullopt}, {}});
    CHECK(value_as<"Map(String, UInt8)">("map('a', 1, 'b', 2, 'a', 3)") ==
          std::map<std::string, std::uint8_t>{{"a", 1}, {"b", 2}});
    CHECK(value_as<"Tuple(`a b` UInt8, c Tuple(String, Decimal(9, 1)))">("(1, ('x', 2))") ==
          std::tuple{1, std::tuple{"x"s, scalars::decimal<9, 1>{"2"}}});
    CHECK(value_as<"Array(LowCardinality(Nullable(String)))">("['a', NULL, '', 'a']") ==
          std::vector<std::optional<std::string>>{"a", std::nullopt, "", "a"});
    CHECK(value_as<"String">("repeat('x', 300)").size() == 300);
    CHECK(value_as<"Time">("'-100:00:01'") == -(100h + 1s));
    CHECK(value_as<"Time64(3)">("'1:02:03.5'") == 1h + 2min + 3500ms);
    CHECK(value_as<"MultiPolygon">("[[[(1, 2), (3, 4)]]]").at(0).at(0).at(1) == std::tuple{3.0, 4.0});
    CHECK(value_as<"Nested(a UInt8, b String)">("[(1, 'x')]").at(0) == std::tuple{1, "x"s});
    CHECK(value_as<"JSON">(R"('{"a": {"b": "c"}}')") == R"({"a":{"b":"c"}})");
    CHECK(value_as<"Array(JSON(a UInt8))">("['{}']") == std::vector{R"({"a":0})"s});
}

TEST_CASE("Types that C++ lacks print as the engine does, and may be read as that text", "[rows]") {
    const auto same = []<fixed_string Type>(column_ref<Type> /*type*/, const std::string& printed) {
        const auto value = value_as<Type>('\'' + printed + '\'');
        CHECK(fmt::format("{}", value) == printed);
        CHECK((value == detail::cpp_type<Type>{printed}));
        CHECK(value_as<Type, std::string>('\'' + printed + '\'') == printed);
    };
    same(col<"UUID">, "00112233-4455-6677-8899-aabbccddeeff");
    same(col<"Enum8('a' = 1, 'b' = 2)">, "b");
    same(col<"IPv4">, "192.0.2.1");
    same(col<"IPv6">, "2001:db8::1");
    same(col<"Int128">, "-170141183460469231731687303715884105728");
    same(col<"UInt256">, "115792089237316195423570985008687907853269984665640564039457584007913129639935");
    same(col<"UInt128">, "0");
    same(col<"Decimal(9, 3)">, "-0.005");
    same(col<"Decimal(18, 0)">, "256");
    same(col<"Decimal(38, 2)">, "123456789012345678901234.5");
    same(col<"Decimal(9, 3)">, "100");
    same(col<"Decimal(9, 3)">, "0");
    same(col<"Decimal(76, 40)">, "-1.0000000000000000000000000000000000000001");
}

TEST_CASE("Names and types are checked against the header", "[rows]") {
    const auto read = [](std::string_view select) { return read_rows<order_line>(bytes_of(select)).to_vector(); };
    CHECK(read("SELECT toNullable('c') AS coupon, toUInt64(3) AS id").at(0).id == 3);
    CHECK_THROWS_WITH(read("SELECT toUInt32(1) AS id, toNullable('') AS coupon"),
                      contains("`id` is UInt32, which is read as uint32_t, and the row has it as uint64_t"));
    CHECK_THROWS_WITH(read("SELECT toUInt64(1) AS id, '' AS coupon"), contains("has it as optional<string>"));
    CHECK_THROWS_WITH(read("SELECT toUInt64(1) AS id, '' AS cupon"), contains("did you mean `coupon`?"));
    CHECK_THROWS_WITH(read("SELECT toUInt64(1) AS id"), contains("a member `coupon`, and the result has no such"));
    CHECK_THROWS_WITH(read("SELECT toUInt64(1) AS id, id"), contains("a column `id`"));
    CHECK_THROWS_WITH(read("SELECT 1::Dynamic AS id"), contains("is Dynamic, which cannot be read"));
    CHECK_THROWS_WITH(read_rows<row_with<std::string>>(bytes_of(R"(SELECT '{"a":1}'::JSON AS x)")),
                      contains("needs the setting output_format_binary_write_json_as_string"));
    CHECK_THROWS_WITH(embedded::fetch<plain_line>(shop::db(), statement{"SELECT 1 AS id WHERE 0"}),
                      contains("is UInt8"));
}

TEST_CASE("The pieces may be cut anywhere, and a cut in a row is reported", "[rows]") {
    const auto query = from<shop::current>.order_by(col<"id">);
    using order = row_of<decltype(query)>;
    const std::string bytes = bytes_of(to_sql(query));
    const std::vector<order> whole = read_rows<order>(bytes).to_vector();
    CHECK(read_rows<order>(byte_by_byte(bytes)).to_vector() == whole);
    std::istringstream file{bytes};
    CHECK(read_rows<order>(file).to_vector() == whole);

    std::size_t clean_cuts = 0;
    for (std::size_t size = 1; size < bytes.size(); ++size) {
        try {
            const std::size_t rows = read_rows<order>(bytes.substr(0, size)).to_vector().size();
            CHECK(rows == clean_cuts++);
        } catch (const error& cut) {
            CHECK_THAT(cut.what(), contains("the data is cut short, at byte"));
        }
    }
    CHECK(clean_cuts == whole.size());
    CHECK_THROWS_WITH(read_rows<order>(""), contains("the data is empty"));
}

TEST_CASE("Damaged data is refused or read, and nothing else", "[rows]") {
    using mixed = typed_row<result_field<"x", std::map<std::string, std::vector<std::optional<std::string>>>>,
                            result_field<"y", std::string>>;
    const binary_format format = GENERATE(binary_format::row_binary, binary_format::native);
    const std::string bytes = shop::db()
                                  .query(
                                      "SELECT map(toLowCardinality('k'), [CAST('a', 'Nullable(Enum8(''a'' = 1))'), "
                                      "NULL]) AS x, toDecimal32(1, 2) AS y",
                                      format == binary_format::native ? "Native" : row_format)
                                  .text();
    CHECK(read_rows<mixed>(bytes, format).to_vector().size() == 1);
    CHECK_THROWS_WITH(read_rows<mixed>(bytes.substr(0, bytes.size() - 1), format), contains("cut short"));
    int refused = 0;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        for (const char byte : "\0\x02(),'9\xFF"s) {
            std::string damaged = bytes;
            damaged[at] = byte;
            try {
                read_rows<mixed>(damaged, format).to_vector();
            } catch (const error&) {
                ++refused;
            }
        }
    }
    CHECK(refused > 400);
    CHECK_THROWS_WITH(read_rows<mixed>("\xFF\xFF\xFF\xFF\xFF\xFF"), contains("a length is beyond 2^30"));
    CHECK_THROWS_WITH(read_rows<mixed>("\x01\x01x\xE8\x07" + std::string(1000, '(')), contains("nested more than"));
}

TEST_CASE("Brackets in the label of an Enum are no nesting", "[rows]") {
    const std::string label(1000, '(');
    const std::string bytes = bytes_of("SELECT CAST(1, $$Enum8('" + label + "' = 1)$$) AS x");
    CHECK(read_rows<row_with<std::string>>(bytes).to_vector().at(0).get<"x">() == label);
}

TEST_CASE("An error in the body of a response is reported as the server's", "[rows]") {
    const std::string rows = bytes_of("SELECT toUInt8(number) AS x FROM numbers(3)");
    const std::string message = "Code: 241. DB::Exception: Memory limit exceeded:\nby far. (MEMORY_LIMIT_EXCEEDED)";
    const std::string bodies[] = {message + '\n', rows + message + '\n',
                                  rows + "\r\n__exception__\r\ntag\r\n" + message + "\n73 tag\r\n__exception__\r\n"};
    for (const std::string& body : bodies)
        CHECK_THROWS_WITH(read_rows<row_with<std::uint8_t>>(byte_by_byte(body)).to_vector(),
                          "error: the server sent an error: " + message);
    CHECK(read_rows<row_with<std::string>>(bytes_of("SELECT '" + message + "' AS x")).to_vector().size() == 1);
    CHECK_THROWS_WITH(read_rows<row_with<bool>>(bytes_of("SELECT '" + message + "' AS x")), contains("`x` is String"));
}

TEST_CASE("The engine streams block by block", "[rows]") {
    auto& db = shop::db();
    using number = row_with<std::uint64_t>;
    const named_texts small_blocks{{"max_block_size", "3"}};
    CHECK(embedded::fetch<number>(db, {"SELECT number AS x FROM numbers(10)", {}, small_blocks}).to_vector().size() ==
          10);
    {
        auto endless = embedded::fetch<number>(db, {"SELECT number AS x FROM system.numbers", {}, small_blocks});
        CHECK((endless | ranges::views::take(8) | ranges::to_vector).back().get<"x">() == 7);
        CHECK_THROWS_WITH(db.query("SELECT 1"), contains("is streaming a result"));
    }
    const statement failing{"SELECT number + throwIf(number = 7, 'seven') AS x FROM numbers(9)", {}, small_blocks};
    CHECK_THROWS_WITH(embedded::fetch<number>(db, failing).to_vector(), contains("seven"));
    CHECK_THROWS_AS(embedded::fetch<number>(db, statement{"SELECT ("}), embedded::error);
    CHECK(db.query("SELECT getSetting('max_block_size') > 3").text() == "1\n");
}
