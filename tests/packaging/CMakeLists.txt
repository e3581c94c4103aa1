foreach(check find_package fetch_content compiled codegen missing_packages)
    add_test(NAME packaging.${check} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/check ${check} ${PROJECT_SOURCE_DIR})
    set_tests_properties(packaging.${check} PROPERTIES LABELS packaging
                         ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
endforeach()
if(TARGET pushdown_cli)
    add_test(NAME packaging.installed_cli
             COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/check installed_cli ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
    set_tests_properties(packaging.installed_cli PROPERTIES LABELS packaging)
endif()

if(TARGET pushdown_cli)
    # Other people's schemas get clang's default limit, not the quarter of it that our own are held to.
    if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
        set(default_limit -fconstexpr-steps=1048576)
    endif()
    add_test(NAME packaging.real_schemas
             COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/real_schemas ${parent_dir}/shared/real $<TARGET_FILE:pushdown_cli>
                     ${pushdown_syntax_check} ${default_limit})
    set_tests_properties(packaging.real_schemas PROPERTIES LABELS packaging)
endif()
