pushdown_add_example(ksql ENGINE)
