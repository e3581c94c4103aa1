pushdown_add_test(lint ENGINE CLI)
