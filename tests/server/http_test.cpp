#include <future>
#include <numeric>

#include "pushdown/drift.hpp"
#include "pushdown/dsl/binding.hpp"
#include "pushdown/queues/executor.hpp"
#include "server/fixture.hpp"

namespace on_server {
namespace {

struct numbered {
    BOOST_HANA_DEFINE_STRUCT(numbered, (std::uint64_t, number));
};

std::string drained(const chunk_source& pieces) {
    std::string all;
    for (std::string_view piece = pieces(); !piece.empty(); piece = pieces()) all += piece;
    return all;
}

bool is_running(const std::string& word) {
    return as().query("SELECT count() FROM system.processes WHERE query LIKE '%" + word +
                      "%' AND query NOT LIKE '%processes%'")
               .text() != "0\n";
}

}  // namespace

TEST_CASE("a client logs in, and never shows its password") {
    CHECK(as("reader").query("SELECT currentUser()").text() == "reader\n");
    const std::string wrong =
        failure_of([] { http::client{{node().url(), "reader", "not-it"}}.query("SELECT 1"); }).what();
    CHECK_THAT(wrong, contains("Authentication failed") && !contains("not-it"));
    for (const char* url : {"http://reader:not-it@127.0.0.1:1", "http://127.0.0.1:1/?password=not-it",
                            "http://127.0.0.1:1/?pass%77ord=not-it", "reader:not-it@[:"})
        CHECK_THAT(failure_of([&] { http::client{{url}}; }).what(), contains("URL") && !contains("not-it"));
}

TEST_CASE("a session keeps its settings and its database") {
    http::options chosen = login();
    chosen.database = "system";
    const http::client db{chosen};
    const http::client session = db.connect();
    CHECK(session.query("SELECT currentDatabase()").text() == "system\n");
    session.query("USE default");
    session.query("SET max_block_size = 7");
    const std::string both = "SELECT currentDatabase(), getSetting('max_block_size') = 7";
    CHECK(session.query(both).text() == "default\t1\n");
    CHECK(db.query(both).text() == "system\t0\n");
}

TEST_CASE("a session that has expired says so", "[.long]") {
    const http::client session = http::client{{.url = node().url(), .session_timeout = 1s}}.connect();
    session.query("SET max_block_size = 7");
    std::this_thread::sleep_for(5s);
    CHECK_THROWS_WITH(session.query("SELECT 1"), contains("SESSION_NOT_FOUND"));
}

TEST_CASE("typed rows stream in small pieces, compressed or not") {
    http::options chosen = login();
    chosen.compress = GENERATE(false, true);
    http::client db{chosen};
    std::uint64_t sum = 0;
    for (const numbered& row : fetch<numbered>(db, statement{"SELECT number FROM numbers(200000)"})) sum += row.number;
    CHECK(sum == 199'999ULL * 100'000);

    const chunk_source endless = db.stream_rows({"SELECT number FROM system.numbers"});
    for (int i = 0; i < 100; ++i) REQUIRE(endless().size() - 1 < 4U << 20U);
    CHECK(db.query("SELECT sum(number) FROM numbers(1000)").bytes_read() == 8000);
}

TEST_CASE("an error in mid-stream arrives whole, and what only looks like one is data") {
    http::options chosen = login();
    chosen.compress = GENERATE(false, true);
    http::client db{chosen};
    const statement failing{"SELECT number + throwIf(number = 600000, 'first\\nsecond') AS number FROM system.numbers"};
    std::uint64_t rows = 0;
    bool are_in_order = true;
    const clickhouse_error thrown = failure_of([&] {
        for (const numbered& row : fetch<numbered>(db, failing)) are_in_order = are_in_order && row.number == rows++;
    });
    CHECK(are_in_order);
    CHECK((rows > 0 || chosen.compress));  // then it is still in the server's buffer
    CHECK(thrown.code() == 395);
    CHECK_THAT(thrown.what(),
               contains("first\nsecond") && !contains("__exception__") && Catch::Matchers::EndsWith(")"));
    CHECK(failure_of([&] { db.query(failing); }).code() == 395);

    const std::string lookalike = "\r\n__exception__\r\nCode: 1. DB::Exception: no (version 1)\n";
    statement echo{"SELECT {s:String}"};
    set_parameter(echo, "s", lookalike);
    CHECK(drained(db.stream(echo, "RawBLOB")) == lookalike);
}

TEST_CASE("large parameters and many arrive, also for a user who may change no setting") {
    const http::client db = as(GENERATE("default", "strict"));
    std::vector<std::uint64_t> ids(50'000);
    std::iota(ids.begin(), ids.end(), 1'000'000'000'000);
    ids[0] = 7;
    ids.back() = 9;
    statement by_ids{"SELECT length({ids:Array(UInt64)}), sum(id) FROM hits WHERE id IN {ids: Array(UInt64)}"};
    set_parameter(by_ids, "ids", ids);
    const query_result found = db.query(by_ids);
    CHECK(found.text() == "50000\t16\n");
    CHECK(found.rows_read() < 200);

    statement by_texts{"SELECT uniqExact(t), hex(any(t)), count() FROM (SELECT arrayJoin({texts:Array(String)}) AS t)"};
    set_parameter(by_texts, "texts", std::vector<std::string>(30'000, "a,'\\]\t\xff"));
    CHECK(db.query(by_texts).text() == "1\t612C275C5D09FF\t30000\n");

    statement many{"SELECT hex({s:String}), {n:Nullable(UInt8)} IS NULL, arraySum([0"};
    for (int i = 0; i < 1500; ++i) {
        many.sql += fmt::format(", {{p{}:UInt16}}", i);
        set_parameter(many, fmt::format("p{}", i), i);
    }
    many.sql += "])";
    set_parameter(many, "s", "'\\\n");
    set_parameter(many, "n", std::optional<int>{});
    CHECK(drained(db.stream(many)) == "275C0A\t1\t1124250\n");
}

TEST_CASE("one long string is a parameter too") {
    statement sent{"SELECT length({s:String})"};
    set_parameter(sent, "s", std::string(1'000'000, '\''));
    CHECK(as("reader").query(sent).text() == "1000000\n");
}

TEST_CASE("a query that is cancelled, late or left is killed") {
    const http::client db = as("strict");
    const std::string endless =
        "SELECT sum(sleepEachRow(0.01)) AS lingering FROM system.numbers WHERE number % 4000 = 0";
    SECTION("cancelled") {
        std::stop_source stop;
        auto running = std::async([&] { return failure_of([&] { db.query(endless, "TSV", stop.get_token()); }); });
        REQUIRE(comes_true([] { return is_running("lingering"); }));
        stop.request_stop();
        CHECK(running.get().code() == error_codes::query_was_cancelled);
    }
    SECTION("late") {
        CHECK(failure_of([&] { db.query(endless, "TSV", call_limits{300ms}); }).code() ==
              error_codes::timeout_exceeded);
    }
    SECTION("left") {
        const chunk_source pieces = db.stream({"SELECT number AS lingering FROM system.numbers WHERE number < 900000"});
        CHECK(pieces().starts_with("0\n"));
    }
    CHECK(comes_true([] { return !is_running("lingering"); }));
}

TEST_CASE("threads share a client") {
    const http::client db = as("reader");
    std::vector<std::future<bool>> all;
    all.reserve(6);
    for (int thread = 0; thread < 6; ++thread)
        all.push_back(std::async(std::launch::async, [&db, thread] {
            bool is_right = true;
            for (int i = 100 * thread; i < 100 * thread + 10; ++i)
                is_right = is_right && db.query(fmt::format("SELECT {}", i)).text() == fmt::format("{}\n", i);
            return is_right;
        }));
    for (auto& one : all) CHECK(one.get());
}

TEST_CASE("a request's body is streamed") {
    const http::client session = as().connect();
    session.query("CREATE TEMPORARY TABLE sink (n UInt8)");
    const statement insert{"INSERT INTO sink FORMAT RowBinary"};
    const std::string piece(100'000, '\1');
    session.send(insert, [&, left = 5]() mutable { return left-- > 0 ? std::string_view{piece} : std::string_view{}; });
    CHECK(session.query("SELECT sum(n) FROM sink").text() == "500000\n");
    CHECK_THROWS_WITH(as().send({"INSERT INTO FUNCTION null('n UInt8') FORMAT RowBinary"},
                                []() -> std::string_view { throw std::runtime_error{"no data"}; }),
                      "no data");
}

TEST_CASE("drift and the queues work over HTTP") {
    http::client db = as();
    const auto found = drift(catalog::from_text(shop + "ALTER TABLE hits DROP COLUMN ms;"), live_tables(db));
    CHECK(found == std::vector<difference>{{"default.hits", "column ms", "", "UInt32"}});

    queues::controller gate{1 << 30};
    queues::executor enforcer{gate, db};
    queues::session app{enforcer, {.user = "app"}};
    app.query("CREATE RESOURCE QUEUE web SET MEMORY = 50000000, CONCURRENCY = 1, ISOLATE = 2 TO ALL");
    app.query("SET max_block_size = 1000");
    CHECK(app.query("SELECT getSetting('max_memory_usage'), getSetting('max_block_size')").text() ==
          "50000000\t1000\n");
    CHECK_THROWS_WITH(app.query("SELECT groupArray(number) FROM numbers(100000000)"), contains("resource queue `web`"));
    std::stop_source stop;
    auto running = std::async(
        [&] { app.query("SELECT sum(sleepEachRow(0.0001)) AS queued FROM system.numbers", "TSV", stop.get_token()); });
    REQUIRE(comes_true([] { return is_running("queued"); }));
    stop.request_stop();
    CHECK_THROWS_WITH(running.get(), contains("cancelled"));
}

}  // namespace on_server
