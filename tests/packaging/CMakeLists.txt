if(PUSHDOWN_PORTABLE_CHECKS)
    foreach(check find_package fetch_content codegen missing_packages)
        add_test(NAME packaging.${check} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/check ${check} ${PROJECT_SOURCE_DIR})
        set_tests_properties(packaging.${check} PROPERTIES LABELS packaging
                             ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
    endforeach()
    if(TARGET pushdown_cli)
        add_test(NAME packaging.installed_cli
                 COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/check installed_cli ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
        set_tests_properties(packaging.installed_cli PROPERTIES LABELS packaging)
    endif()
endif()
