pushdown_add_test(server ENGINE CLI LIBRARIES cluster_harness)
