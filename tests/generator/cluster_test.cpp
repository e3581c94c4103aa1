#include "generator/runs.hpp"

TEST_CASE("generated queries keep their rows on two nodes, and under row policies") {
    generator::cluster_judge servers;
    generator::check_schemas({.server = servers, .shapes = generator::cluster_shapes}, 6);
}

TEST_CASE("a long run on two nodes", "[.long]") {
    generator::cluster_judge servers;
    generator::run_long(servers, generator::cluster_shapes, "10000");
}

TEST_CASE("a long run of searches under row policies", "[.long]") {
    generator::cluster_judge servers;
    generator::run_long(servers, generator::with_searches(generator::cluster_shapes), "3000");
}
