#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "harness/catch.hpp"
#include "harness/cluster.hpp"

namespace {

/// Starts a node in a process that is then killed, so that no destructor runs. Returns the node's folder.
std::filesystem::path folder_of_an_orphan() {
    const harness::scratch_folder notes;
    const pid_t owner = ::fork();
    REQUIRE(owner >= 0);
    if (owner == 0) {
        try {
            const harness::cluster nodes{1};
            notes.write("folder", nodes.connect().query("SELECT path FROM system.disks", "RawBLOB").text());
            ::raise(SIGKILL);
        } catch (const std::exception&) {
            std::_Exit(1);
        }
    }
    ::waitpid(owner, nullptr, 0);
    return harness::read_file(notes.path() / "folder");
}

}  // namespace

TEST_CASE("the nodes are each other's shards and replicas, and a query keeps its user among them") {
    const harness::cluster nodes{2, {{"guest"}}};
    harness::session guest = nodes.connect("guest");
    CHECK(guest.query("SELECT getMacro('node') AS n FROM cluster(shards, system.one) ORDER BY n").text() == "0\n1\n");
    CHECK(guest.query("SELECT count() FROM cluster(replicas, system.one)").text() == "1\n");
    CHECK(guest.query("SELECT count() FROM clusterAllReplicas(replicas, system.one)").text() == "2\n");
    CHECK(guest.query("SELECT DISTINCT user FROM cluster(shards, system.processes) WHERE query LIKE '%processes%'")
              .text() == "guest\n");
    CHECK_THROWS_WITH(guest.query("SELECT throwIf(number = 900000) FROM numbers(1000000)"),
                      harness::contains("FUNCTION_THROW_IF_VALUE_IS_NON_ZERO"));
}

TEST_CASE("a node stops with its cluster") {
    harness::session client = harness::cluster{1}.connect();
    CHECK_THROWS_WITH(client.query("SELECT 1"), harness::contains("cannot connect to"));
}

TEST_CASE("a node whose owner is killed clears up after itself") {
    const std::filesystem::path folder = folder_of_an_orphan();
    REQUIRE_THAT(folder.string(), harness::contains("pushdown-test-"));
    for (int tries = 0; tries < 6000 && exists(folder); ++tries)
        std::this_thread::sleep_for(std::chrono::milliseconds{10});
    CHECK_FALSE(exists(folder));
}
