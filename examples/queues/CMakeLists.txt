pushdown_add_example(queues ENGINE ARGUMENTS 0.2)
