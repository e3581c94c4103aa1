# SQLGLOT_PYTHON names a Python with sqlglot 28 or later, to time its optimiser beside ours.
pushdown_add_benchmark(rewrite ENGINE ARGUMENTS ${PROJECT_BINARY_DIR}/rewrite.svg $ENV{SQLGLOT_PYTHON})
