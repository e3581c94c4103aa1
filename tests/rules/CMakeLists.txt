pushdown_add_test(rules ENGINE)
