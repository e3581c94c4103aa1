pushdown_add_test(embedded ENGINE)
