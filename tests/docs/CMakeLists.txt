# The C++ blocks of each page, joined into one translation unit, must compile.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page IN LISTS pages)
    file(STRINGS ${page} blocks REGEX "^```cpp$" LIMIT_COUNT 1)
    if(blocks)
        file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${page})
        add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/compile-page ${page}
                                      ${pushdown_quick_syntax_check})
        set_tests_properties(${name} PROPERTIES LABELS docs FIXTURES_REQUIRED precompiled)
    endif()
endforeach()
