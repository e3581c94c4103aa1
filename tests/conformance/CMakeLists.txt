pushdown_add_test(conformance ENGINE)
