pushdown_add_test(versions ENGINE CLI)
