pushdown_add_test(builder ENGINE)
