#include <sstream>
#include <string>
#include <vector>

#include "queues/helpers.hpp"

namespace queues_test {
namespace {

/// What is sent to the server, less the blanks that stand for the settings taken out.
std::string sent(std::string_view sql) {
    std::istringstream text{parse(sql).sql};
    std::string joined;
    for (std::string word; text >> word;) joined += (joined.empty() ? "" : " ") + word;
    return joined;
}

std::vector<std::string> split(std::string_view script) {
    std::vector<std::string> statements;
    for (const command& each : parse_script(script)) statements.push_back(each.sql);
    return statements;
}

TEST_CASE("the two settings are taken out, wherever they stand in the list") {
    CHECK(sent("SELECT 1 settings target_resource_queue='q' FORMAT CSV") == "SELECT 1 FORMAT CSV");
    CHECK(sent("SELECT 1 SETTINGS target_resource_queue='q', a=-1") == "SELECT 1 SETTINGS a=-1");
    CHECK(sent("SELECT 1 SETTINGS a={'x':1,'y':2}, target_resource_queue='q', b") ==
          "SELECT 1 SETTINGS a={'x':1,'y':2} , b");
    CHECK(sent("SELECT 1 SETTINGS target_resource_queue='q', resource_queue_max_wait_ms=5, a=1") ==
          "SELECT 1 SETTINGS a=1");
    CHECK(sent("INSERT INTO t SETTINGS `target_resource_queue`='q' VALUES (1)") == "INSERT INTO t VALUES (1)");
    CHECK(sent("SET a = 1, resource_queue_max_wait_ms = 5") == "SET a = 1");
    CHECK(parse("SET target_resource_queue = 'q', resource_queue_max_wait_ms = 5").sql.empty());
}

TEST_CASE("a statement's settings override the profile") {
    const request profile{"u", "p", 7ms};
    CHECK(parse("SELECT 1").applied_to(profile) == profile);
    CHECK(parse(R"(SELECT 1 SETTINGS target_resource_queue = 'it\'s', resource_queue_max_wait_ms = '0')")
              .applied_to(profile) == request{"u", "it's", 0ms});
    CHECK(parse("SET target_resource_queue = DEFAULT, resource_queue_max_wait_ms = DEFAULT").applied_to(profile) ==
          request{"u"});
}

TEST_CASE("text that only looks like a queue's business is left alone") {
    for (const char* sql :
         {"SELECT 'SETTINGS target_resource_queue = 1' /* SETTINGS target_resource_queue = 2 */, 3",
          "SELECT settings, target_resource_queue = 'q' FROM t", "UPDATE t SET target_resource_queue = 'q' WHERE 1",
          "INSERT INTO t FORMAT TSV SETTINGS target_resource_queue = 'q'", "CREATE RESOURCE queue (QUERY)",
          "DROP RESOURCE `queue`", "SHOW CREATE TABLE resource", "SELECT 1 SETTINGS a = (", "SET"})
        CHECK(parse(sql).sql == sql);
}

TEST_CASE("a script splits at semicolons that are not text") {
    using statements = std::vector<std::string>;
    CHECK(split("\xEF\xBB\xBF-- a; b\r\nSELECT ';'; ;SELECT `;` /* ; */;\r\nSELECT 3") ==
          statements{"SELECT ';'", "SELECT `;`", "SELECT 3"});
    CHECK(split("SELECT '\r' -- a\r, 2\r\n, 3;\r") == statements{"SELECT '\r' -- a\n, 2\r\n, 3"});
    CHECK(split("-- nothing\n").empty());
    CHECK(split("INSERT INTO format SELECT format FROM t; SELECT 2").size() == 2);
    CHECK(split("INSERT INTO t FORMAT Values (';'); SELECT 2").size() == 2);
    CHECK(split("INSERT INTO t FORMAT CSV\nit's;1\n#2;\nSELECT 2") ==
          statements{"INSERT INTO t FORMAT CSV\nit's;1\n#2", "SELECT 2"});
    CHECK(split("INSERT INTO t FORMAT CSV\r\nit's\r\n\r\nSELECT 2") ==
          statements{"INSERT INTO t FORMAT CSV\r\nit's", "SELECT 2"});
    CHECK(split("INSERT INTO t SELECT * FROM input('s String') FORMAT CSV it's;\nSELECT 2").size() == 2);
}

}  // namespace
}  // namespace queues_test
