# The compile-failure harness checks itself: it must accept a sound pair and name what is wrong with each unsound one.
pushdown_add_compile_failures(self_check.cpp)

function(expect_complaint fault complaint)
    add_test(NAME harness.${fault} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/compile-failure
             ${CMAKE_CURRENT_SOURCE_DIR}/self_check.cpp ${pushdown_syntax_check} -D${fault})
    set_tests_properties(harness.${fault} PROPERTIES PASS_REGULAR_EXPRESSION ${complaint})
endfunction()

expect_complaint(BROKEN_TWIN "the twin does not compile")
expect_complaint(NOTHING_BROKEN "the broken form compiles")
expect_complaint(BURIED_SENTENCE "not in the first error")
expect_complaint(LONG_MESSAGE "and may have 15")

pushdown_add_cluster_harness()
