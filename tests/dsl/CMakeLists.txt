pushdown_add_test(dsl ENGINE)
pushdown_add_compile_failures(errors/*.cpp)
