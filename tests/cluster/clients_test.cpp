#ifdef PUSHDOWN_HAS_CLICKHOUSE_CPP
#include <clickhouse/client.h>
#endif

#include <chrono>
#include <iostream>
#include <optional>

#include "cluster/comparison.hpp"
#include "cluster/shop.hpp"
#include "pushdown/blocks.hpp"
#include "pushdown/client/transport.hpp"
#include "pushdown/dsl/binding.hpp"

namespace {

using pushdown::embedded::row;

/// Bytes that mean something in a URL, in TSV or in SQL.
const std::string awkward_text = std::string{"a&b=c+d %20#?'\"\\N\\\t\n\r{p:String}\xff"} + '\0' + "z";

std::string hex_of(std::string_view bytes) {
    std::string digits;
    for (const char byte : bytes) digits += fmt::format("{:02X}", static_cast<unsigned char>(byte));
    return digits;
}

/// `send` gives the rows of a statement whose columns are all strings.
void check_client(const harness::cluster& nodes, const auto& send) {
    nodes.run_everywhere(on_cluster::shop);
    const auto schema = pushdown::catalog::from_text(on_cluster::shop);

    SECTION("parameters and settings arrive as they were given") {
        pushdown::statement sent = to_statement(
            schema.parse("SELECT hex({text:String}), hex({texts:Array(String)}[2]), toString({number:Int64}),"
                         " toString({day:Date}), toString(isNull({nothing:Nullable(String)})),"
                         " toString(getSetting('log_comment'))"),
            {{"log_comment", "a&b = 'c'"}});
        set_parameter(sent, "text", awkward_text);
        set_parameter(sent, "texts", std::vector<std::string>{"", awkward_text});
        set_parameter(sent, "number", std::int64_t{-9'000'000'000});
        set_parameter(sent, "day", std::chrono::year{2026} / 3 / 29);
        set_parameter(sent, "nothing", std::optional<std::string>{});
        const std::string text = hex_of(awkward_text);
        CHECK(send(sent) == std::vector<row>{{text, text, "-9000000000", "2026-03-29", "1", "a&b = 'c'"}});
    }
    SECTION("a rewritten query takes its parameters to both shards") {
        const pushdown::query written = schema.parse(
            "SELECT toString(id), phone FROM all_orders FINAL"
            " WHERE dateDiff('day', day, toDate('2026-04-11')) < {days:UInt16} AND phone != {phone:String} ORDER BY "
            "id");
        const auto bound = [](pushdown::statement sent) {
            set_parameter(sent, "days", 3);
            set_parameter(sent, "phone", "p999");
            return sent;
        };
        const pushdown::statement better = bound(to_statement(rewrite(written), {{"max_execution_time", "60"}}));
        CHECK(better.sql != to_sql(written));
        const std::vector<row> rows = send(better);
        CHECK(rows.size() == 2 * (2 * 60 - 6));
        CHECK(rows == send(bound(to_statement(written))));
    }
    SECTION("a misspelt setting is refused") {
        CHECK_THROWS_WITH(send(to_statement(schema.parse("SELECT 'a'"), {{"max_thraeds", "1"}})),
                          harness::contains("max_thraeds"));
    }
}

}  // namespace

TEST_CASE("statements go through HTTP") {
    const harness::cluster nodes{2};
    check_client(nodes, [&](const pushdown::statement& sent) {
        return pushdown::embedded::detail::parse_tsv(nodes.connect().query(sent).text());
    });
}

#ifdef PUSHDOWN_HAS_CLICKHOUSE_CPP
TEST_CASE("statements go through clickhouse-cpp") {
    const harness::cluster nodes{2};
    clickhouse::Client client{
        clickhouse::ClientOptions{}.SetHost("127.0.0.1").SetPort(static_cast<std::uint16_t>(nodes.tcp_port()))};
    check_client(nodes, [&](const pushdown::statement& sent) {
        std::vector<row> rows;
        client.Execute(pushdown::to_native<clickhouse::Query>(sent).OnData([&](const clickhouse::Block& block) {
            for (std::size_t line = 0; line < block.GetRowCount(); ++line) {
                row& fields = rows.emplace_back();
                for (std::size_t column = 0; column < block.GetColumnCount(); ++column)
                    fields.emplace_back(block[column]->AsStrict<clickhouse::ColumnString>()->At(line));
            }
        }));
        return rows;
    });
}

TEST_CASE("the blocks of clickhouse-cpp give typed rows") {
    using namespace pushdown::scalars;
    struct mixed {
        std::optional<std::string> tag;
        bool flag;
        decimal<18, 2> price;
        uuid key;
        ipv4 from;
        ipv6 to;
        pushdown::scalars::int128 big;
        std::string level;
        std::chrono::sys_time<std::chrono::milliseconds> at;
        std::map<std::string, std::vector<std::uint64_t>> sizes;
        std::tuple<std::uint8_t, std::string> pair;

        bool operator==(const mixed&) const = default;
    };
    const pushdown::statement select{
        "SELECT number = 1 ? true : false AS flag, toLowCardinality(nullIf(toString(number), '1')) AS tag,"
        " toDecimal64(number, 2) / 4 AS price, toUUID('00112233-4455-6677-8899-aabbccddeeff') AS key,"
        " toIPv4('192.0.2.1') AS `from`, toIPv6('2001:db8::1') AS `to`, -toInt128(number) AS big,"
        " 'b'::Enum8('a' = 1, 'b' = 2) AS level, toDateTime64(1.5, 3, 'Asia/Tokyo') AS at, map('k', range(number)) AS "
        "sizes,"
        " (1, 'x')::Tuple(a UInt8, b String) AS pair FROM numbers(5) SETTINGS max_block_size = 2"};
    const harness::cluster nodes{1};
    clickhouse::Client client{
        clickhouse::ClientOptions{}.SetHost("127.0.0.1").SetPort(static_cast<std::uint16_t>(nodes.tcp_port()))};
    std::vector<mixed> rows;
    client.Execute(pushdown::to_native<clickhouse::Query>(select).OnData([&](const clickhouse::Block& block) {
        for (mixed& each : pushdown::read_rows<mixed>(block)) rows.push_back(std::move(each));
    }));
    REQUIRE(rows.size() == 5);
    CHECK((rows == pushdown::read_rows<mixed>(nodes.connect().stream_rows(select)).to_vector()));
    CHECK(to_string(rows[3].price) == "0.75");

    clickhouse::Block wrong;
    wrong.AppendColumn("flag", std::make_shared<clickhouse::ColumnString>());
    CHECK_THROWS_AS(pushdown::read_rows<mixed>(wrong), pushdown::error);
}
#else
TEST_CASE("statements go through clickhouse-cpp") { std::cout << "skipped: CMake did not find clickhouse-cpp\n"; }
#endif
