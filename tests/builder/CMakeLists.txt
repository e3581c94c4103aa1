pushdown_add_test(builder ENGINE)
pushdown_add_compile_failures(errors/*.cpp)
