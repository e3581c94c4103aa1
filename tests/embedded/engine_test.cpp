#include "pushdown/embedded/engine.hpp"

#include <filesystem>
#include <future>
#include <string>

#include "harness/catch.hpp"

namespace {

using harness::contains;
using pushdown::embedded::engine;
using pushdown::embedded::parameters;
using pushdown::embedded::row;

int error_code_of(engine& db, const std::string& sql) {
    try {
        db.query(sql);
    } catch (const pushdown::embedded::error& failure) {
        return failure.code();
    }
    return 0;
}

TEST_CASE("a query returns its text and its cost") {
    engine db;
    const auto answer = db.query("SELECT sum(number) AS total FROM numbers(1000)");
    CHECK(answer.text() == "499500\n");
    CHECK(answer.rows_read() == 1000);
    CHECK(answer.bytes_read() == 8000);
    CHECK(answer.seconds() > 0);
    CHECK(db.query("SELECT 1 AS n", "JSONEachRow").text() == "{\"n\":1}\n");
    CHECK(db.query("SELECT 1 WHERE 0").text().empty());
    CHECK(db.query("SELECT version()").text().starts_with("26.7."));
}

TEST_CASE("rows are unescaped and outlive their result") {
    engine db;
    auto rows = db.query(R"(SELECT number, 'a\tb\n\\\'\0\r', '', NULL FROM numbers(2))").rows();
    REQUIRE(rows.size() == 2);
    CHECK(rows[1] == row{"1", std::string("a\tb\n\\'\0\r", 8), "", "\\N"});
    CHECK(db.query("SELECT ''").rows().size() == 1);
    CHECK(db.query("SELECT 1 WHERE 0").rows().empty());
}

TEST_CASE("parameters stay values and last for one query") {
    engine db;
    const parameters values{{"n", "41"}, {"s", "'; DROP TABLE t; --"}, {"tab", R"(a\tb)"}};
    CHECK(db.query("SELECT {n:UInt8} + 1, {s:String}, length({tab:String})", values).rows()[0] ==
          row{"42", "'; DROP TABLE t; --", "3"});
    CHECK(error_code_of(db, "SELECT {n:UInt8}") == 456);
}

TEST_CASE("a failure carries the server's message and code, and leaves nothing behind") {
    engine db;
    CHECK_THROWS_WITH(db.query("SELECT * FROM nowhere"), contains("nowhere"));
    CHECK(error_code_of(db, "SELECT * FROM nowhere") == 60);
    CHECK(error_code_of(db, "SELECT throwIf(number = 5) FROM numbers(9) SETTINGS max_block_size = 1") == 395);
    CHECK(db.query("SELECT 7").text() == "7\n");
}

TEST_CASE("Distributed tables read the process itself") {
    engine db;
    db.query("CREATE TABLE t ENGINE = MergeTree ORDER BY number AS SELECT number FROM numbers(3)");
    db.query("CREATE TABLE one AS t ENGINE = Distributed('local', default, t)");
    db.query("CREATE TABLE two AS t ENGINE = Distributed('pair', default, t)");
    CHECK(db.query("SELECT count() FROM one").text() == "3\n");
    CHECK(db.query("SELECT count() FROM two").text() == "6\n");
}

TEST_CASE("connections share tables but not settings, and the last one keeps the database") {
    auto first = std::make_unique<engine>();
    engine second = first->connect();
    first->query("CREATE TABLE t ENGINE = Memory AS SELECT 5 AS n");
    first->query("SET max_block_size = 17");
    first.reset();
    CHECK(second.query("SELECT n, getSetting('max_block_size') = 17 FROM t").text() == "5\t0\n");
}

TEST_CASE("one connection sees another's running query") {
    engine db;
    auto slow = std::async(std::launch::async, [other = db.connect()]() mutable {
        return error_code_of(other,
                             "SELECT count() FROM system.numbers SETTINGS log_comment = 'endless', "
                             "max_execution_time = 60");
    });
    while (slow.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) {
        db.query("KILL QUERY WHERE Settings['log_comment'] = 'endless' ASYNC");
    }
    CHECK(slow.get() == 394);
}

TEST_CASE("databases follow one another, each empty, and leave no files") {
    std::filesystem::path folder;
    {
        engine db;
        db.query("CREATE TABLE t (n UInt8) ENGINE = MergeTree ORDER BY n");
        folder = db.query("SELECT path FROM system.disks").rows()[0][0];
        CHECK(std::filesystem::exists(folder));
        CHECK_THROWS_WITH(engine(), contains("one embedded database at a time"));
    }
    CHECK_FALSE(std::filesystem::exists(folder));
    CHECK(engine().query("EXISTS TABLE t").text() == "0\n");
}

TEST_CASE("a missing library is named, with the cure") {
    CHECK_THROWS_WITH(engine("/nowhere/libchdb.so"), contains("/nowhere/libchdb.so") && contains("examples/run"));
}

}  // namespace
