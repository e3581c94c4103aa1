pushdown_require(Catch2 Catch2::Catch2WithMain "Catch2 for its tests (or -DBUILD_TESTING=OFF)" catch2)
pushdown_require(rapidcheck rapidcheck "RapidCheck for its tests (or -DBUILD_TESTING=OFF)" librapidcheck-dev)
cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH parent_dir)
if(Catch2_VERSION VERSION_LESS 3)
    set(needs_a_case --warn NoTests)  # from version 3 on, a run without a case fails by itself
endif()

# Builds the Catch2 program test_<name>. Its file <topic>_test.cpp is the test <name>.<topic>, so that they run side by
# side. Its cases with the tag [.long] are the test <name>.<topic>.long, which `ctest -C long` runs.
function(pushdown_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "RAPIDCHECK;CLI" "SANITIZER" "")
    if((arg_SANITIZER AND NOT PUSHDOWN_SANITIZE) OR (arg_CLI AND NOT TARGET pushdown_cli))
        return()
    endif()
    if(arg_SANITIZER)
        list(APPEND arg_UNPARSED_ARGUMENTS SANITIZER ${arg_SANITIZER})
    endif()

    set(target test_${name})
    pushdown_add_program(${target} ${arg_UNPARSED_ARGUMENTS})
    target_compile_options(${target} PRIVATE -O0 -UNDEBUG)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${target} PRIVATE Catch2::Catch2WithMain $<$<BOOL:${arg_RAPIDCHECK}>:rapidcheck>)
    target_compile_definitions(${target} PRIVATE PUSHDOWN_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                 PUSHDOWN_SHARED_DIR="${parent_dir}/shared"
                                                 PUSHDOWN_CLI="${PROJECT_BINARY_DIR}/bin/pushdown")
    if(arg_CLI)
        add_dependencies(${target} pushdown_cli)
    endif()

    if(ENGINE IN_LIST arg_UNPARSED_ARGUMENTS)
        set(label engine)
    endif()
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM stem)
        string(REGEX REPLACE "_test$" "" topic ${stem})
        add_test(NAME ${name}.${topic} COMMAND ${target} --filenames-as-tags "[#${stem}]~[.]" ${needs_a_case})
        # The cost starts them before the many short tests.
        set_tests_properties(${name}.${topic} PROPERTIES TIMEOUT 600 COST 1 LABELS "${label}")
        file(STRINGS ${source} long_cases REGEX "\\[\\.long\\]")
        if(long_cases)
            add_test(NAME ${name}.${topic}.long CONFIGURATIONS long
                     COMMAND ${target} --filenames-as-tags "[#${stem}][long]" ${needs_a_case})
            set_tests_properties(${name}.${topic}.long PROPERTIES TIMEOUT 86400 LABELS long)
        endif()
    endforeach()
endfunction()

# The tests below call the compiler themselves, to see what it says.
set(include_dirs $<TARGET_PROPERTY:pushdown_embedded,INTERFACE_INCLUDE_DIRECTORIES>)
set(flags_file ${CMAKE_CURRENT_BINARY_DIR}/syntax-check.flags)
list(JOIN pushdown_flags " " flags)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    string(APPEND flags " -fsanitize=undefined")  # with which g++ accepts less in constant evaluation
endif()
file(GENERATE OUTPUT ${flags_file} CONTENT
     "-std=c++20 ${flags} \"-I${CMAKE_CURRENT_SOURCE_DIR}\" \"-I$<JOIN:${include_dirs},\" \"-I>\"\n")
set(pushdown_syntax_check ${CMAKE_CXX_COMPILER} @${flags_file} -fsyntax-only)

# The same, and quicker, for a test that requires the fixture `precompiled`. It cannot see that an include is missing.
set(pushdown_quick_syntax_check ${pushdown_syntax_check})
if(PUSHDOWN_PRECOMPILE)
    set(header ${CMAKE_CURRENT_BINARY_DIR}/precompiled.hpp)
    file(CONFIGURE OUTPUT ${header} CONTENT [[
#ifdef __clang__  // g++ would instantiate its templates again in each test
#include "@PROJECT_SOURCE_DIR@/.cmake/third_party.hpp"
#endif
#include "pushdown/pushdown.hpp"
]])
    if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
        set(instantiate -fpch-instantiate-templates)
    endif()
    add_test(NAME precompile COMMAND ${CMAKE_CXX_COMPILER} @${flags_file} -DPUSHDOWN_COMPILED ${instantiate}
                                     -x c++-header ${header} -o ${header}.gch)
    set_tests_properties(precompile PROPERTIES FIXTURES_SETUP precompiled COST 2)
    list(APPEND pushdown_quick_syntax_check -DPUSHDOWN_COMPILED -Winvalid-pch -include ${header})
endif()

# Each file must fail with the sentence of its `// expect:` comment, and compile with PUSHDOWN_TWIN defined.
function(pushdown_add_compile_failures)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGV})
    if(NOT sources)
        message(FATAL_ERROR "no file matches ${ARGV}")
    endif()
    foreach(source IN LISTS sources)
        file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/tests ${source})
        add_test(NAME ${name} COMMAND bash ${PROJECT_SOURCE_DIR}/tests/harness/compile-failure ${source}
                                      ${pushdown_quick_syntax_check})
        set_tests_properties(${name} PROPERTIES LABELS compile-failure FIXTURES_REQUIRED precompiled)
    endforeach()
endfunction()

set(include_dir ${PROJECT_SOURCE_DIR}/include)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${include_dir} ${include_dir}/*.hpp)
foreach(header IN LISTS headers)
    add_test(NAME alone:${header} COMMAND ${pushdown_syntax_check} -include ${header} -x c++ /dev/null)
    set_tests_properties(alone:${header} PROPERTIES LABELS header)
endforeach()

pushdown_add_subfolders()
