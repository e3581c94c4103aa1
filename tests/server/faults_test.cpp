// What a network, a proxy or an older server does to a client.

#include "server/fixture.hpp"

namespace on_server {
namespace {

class faulty_server {
public:
    faulty_server() {
        REQUIRE(comes_true([this] { return exists(folder_.path() / "ports"); }));
        std::istringstream{harness::read_file(folder_.path() / "ports")} >> plain_ >> secure_;
    }

    http::client with(std::string_view fault, std::chrono::milliseconds idle = 30s) const {
        return http::client{{.url = fmt::format("http://127.0.0.1:{}/{}", plain_, fault), .idle_timeout = idle}};
    }
    http::client secure(std::string_view host, bool trusts) const {
        return http::client{{.url = fmt::format("https://{}:{}", host, secure_),
                             .ca_file = trusts ? folder_.path() / "cert.pem" : std::filesystem::path{}}};
    }

private:
    harness::scratch_folder folder_;
    harness::child_process process_{
        {"/usr/bin/env", "python3", harness::source_path("tests/server/faulty_server.py"), folder_.path()},
        folder_.path() / "log"};
    int plain_ = 0;
    int secure_ = 0;
};

const faulty_server& faulty() {
    static const faulty_server started;
    return started;
}

void read_to_end(const http::client& db) {
    for (const chunk_source pieces = db.stream({"SELECT 1"}); !pieces().empty();) {
    }
}

}  // namespace

TEST_CASE("a cut response is an error") {
    for (const char* fault : {"cut", "short", "unframed"}) {
        INFO(fault);
        CHECK_THAT(failure_of([&] { faulty().with(fault).query("SELECT 1"); }).what(), contains("cut"));
        CHECK_THAT(failure_of([&] { read_to_end(faulty().with(fault)); }).what(), contains("cut"));
    }
}

TEST_CASE("an older server's error at the end of a result is found") {
    const clickhouse_error thrown = failure_of([] { read_to_end(faulty().with("old-error")); });
    CHECK(thrown.code() == 241);
    CHECK_THAT(thrown.what(), contains("Memory limit\nexceeded"));
}

TEST_CASE("only what is safe to repeat is repeated") {
    const std::string fault = GENERATE("drops-first", "busy-first");
    const http::client db = faulty().with(fault);
    const std::string mark = " -- " + fault;
    for (const std::string& read : {"SELECT 1" + mark, "/* c */ (WITH 1 AS x SELECT x)" + mark}) {
        CHECK(db.query(read).text() == "1\n");
        CHECK(db.query("count " + read).text() == "2");
    }
    // Each follows a request that leaves its connection open, on which libcurl would repeat it.
    for (const std::string& write : {"INSERT INTO t SELECT 1" + mark, "WITH 1 AS x INSERT INTO t SELECT x" + mark}) {
        CHECK(failure_of([&] { db.query(write); }).code() == 0);
        CHECK(db.query("count " + write).text() == "1");
    }
}

TEST_CASE("a connection is used again") {
    const http::client db = faulty().with("port");
    const std::string port = db.query("SELECT 1").text();
    read_to_end(db);
    CHECK(http::client{db}.query("SELECT 2").text() == port);
    CHECK(faulty().with("port").query("SELECT 3").text() != port);
}

TEST_CASE("a server that is silent or down is named") {
    CHECK_THAT(failure_of([] { faulty().with("silent", 200ms).query("SELECT 1"); }).what(),
               contains("was silent for 200 ms"));
    const harness::held_port nobody;
    const std::string url = fmt::format("http://127.0.0.1:{}", nobody.number());
    const auto outcome = run_as({url, "reader", password}, {"audit"});
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, contains("cannot connect to " + url) && !contains(password));
}

TEST_CASE("TLS is verified") {
    CHECK_FALSE(faulty().secure("127.0.0.1", true).query("SELECT 1").text().empty());
    CHECK_THAT(failure_of([] { faulty().secure("127.0.0.1", false).query("SELECT 1"); }).what(),
               contains("certificate"));
    CHECK_THAT(failure_of([] { faulty().secure("localhost", true).query("SELECT 1"); }).what(), contains("host name"));
}

}  // namespace on_server
