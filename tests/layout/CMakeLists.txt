set(arrows bash ${CMAKE_CURRENT_SOURCE_DIR}/arrows)
add_test(NAME layout COMMAND ${arrows} ${PROJECT_SOURCE_DIR}/include/pushdown)

# The check checks itself, on a header that includes what it must not.
function(expect_wrong_arrow name header included complaint)
    file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${name}/${header} "#include \"pushdown/${included}\"\n")
    add_test(NAME layout.${name} COMMAND ${arrows} ${CMAKE_CURRENT_BINARY_DIR}/${name})
    set_tests_properties(layout.${name} PROPERTIES PASS_REGULAR_EXPRESSION ${complaint})
endfunction()

expect_wrong_arrow(upward functions/table.hpp print/quoting.hpp "lies above it")
expect_wrong_arrow(typed report/explain.hpp dsl/query.hpp "is of the typed side")
expect_wrong_arrow(unplaced novel/thing.hpp plan/plan.hpp "give novel a layer")

add_test(NAME layout.words COMMAND ${pushdown_quick_syntax_check} ${CMAKE_CURRENT_SOURCE_DIR}/words.cpp)
set_tests_properties(layout.words PROPERTIES FIXTURES_REQUIRED precompiled)
