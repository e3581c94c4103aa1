#include <string>

#include "harness/cli.hpp"
#include "queues/helpers.hpp"

namespace queues_test {
namespace {

using harness::run_cli;

TEST_CASE("pushdown run prints results with their column names") {
    const auto tour =
        run_cli({"run", harness::source_path("examples/queues/tour.sql"), "--node-memory", "1GiB", "--workloads"});
    CHECK(tour.status == 0);
    CHECK_THAT(tour.out, contains("queue\tcap\ninteractive\t768.00 MiB\nqueue\tcap\nbatch\t512.00 MiB\n") &&
                             contains("WORKLOAD `all` SETTINGS max_memory = 1073741824;"));
    CHECK(run_cli({"run", "-", "--format", "CSV"},
                  "\xEF\xBB\xBF"
                  "SELECT 1, -- one\r2;\r\nSELECT currentUser()")
              .out == "1,2\n\"default\"\n");
}

TEST_CASE("pushdown run stops at a statement that fails, unless told to go on") {
    const std::string script = "SELECT 1 AS a;\n  DROP RESOURCE QUEUE q;\nSELECT 2 AS b";
    const auto stopped = run_cli({"run", "-"}, script);
    CHECK(stopped.status == 1);
    CHECK(stopped.out == "a\n1\n");
    CHECK_THAT(stopped.err, contains("<stdin>:2:3: error: Code: 13006"));

    const auto went_on = run_cli({"run", "-", "--keep-going"}, script);
    CHECK(went_on.status == 1);
    CHECK(went_on.out == "a\n1\nb\n2\n");
}

TEST_CASE("pushdown run takes the node's memory from the machine") {
    CHECK(run_cli({"run", "-"}, "CREATE RESOURCE QUEUE q MEMORY = 100000000").status == 0);
    CHECK_THAT(run_cli({"run", "-"}, "CREATE RESOURCE QUEUE q MEMORY = 1000000000000000").err,
               contains("of the node's"));
}

TEST_CASE("pushdown run runs nothing of bad input") {
    const auto refused = [](const harness::cli_outcome& outcome) {
        return outcome.status == 2 && outcome.out.empty() ? outcome.err : "";
    };
    const harness::scratch_folder folder;
    CHECK_THAT(refused(run_cli({"run", "-"}, "SELECT 1;\nCREATE RESOURCE QUEUE q MEMORY = 0")),
               contains(":2:34: error: MEMORY"));
    CHECK_THAT(refused(run_cli({"run", folder.path()})), contains("directory"));
    CHECK_THAT(refused(run_cli({"run", folder.path() / "absent.sql"})), contains("absent.sql"));
    CHECK_THAT(refused(run_cli({"run", "-", "--format", "Nope"}, "SELECT 1")), contains("Unknown format"));
    CHECK_THAT(refused(run_cli({"run", "-", "--engine", "/nowhere.so"}, "SELECT 1")), contains("/nowhere.so"));
}

}  // namespace
}  // namespace queues_test
