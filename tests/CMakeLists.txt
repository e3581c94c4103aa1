option(PUSHDOWN_PORTABLE_CHECKS "Add the tests whose outcome is the same in every build: headers alone, packaging" ON)

pushdown_require(Catch2 Catch2::Catch2WithMain "Catch2 for its tests (or -DBUILD_TESTING=OFF)" catch2)
pushdown_require(rapidcheck rapidcheck "RapidCheck for its tests (or -DBUILD_TESTING=OFF)" librapidcheck-dev)
cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH parent_dir)

# Builds the Catch2 program test_<name> and registers it as the test <name>.
function(pushdown_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "RAPIDCHECK;CLI" "SANITIZER" "")
    # ThreadSanitizer cannot share a program with AddressSanitizer, and a second plain copy would test nothing new.
    if((arg_SANITIZER AND PUSHDOWN_SANITIZE) OR (arg_CLI AND NOT TARGET pushdown_cli))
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

    add_test(NAME ${name} COMMAND ${target})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600)
    if(ENGINE IN_LIST arg_UNPARSED_ARGUMENTS)
        set_tests_properties(${name} PROPERTIES LABELS engine)
    endif()
endfunction()

# The tests below call the compiler themselves, to see what it says.
set(include_dirs $<TARGET_PROPERTY:pushdown_embedded,INTERFACE_INCLUDE_DIRECTORIES>)
set(flags_file ${CMAKE_CURRENT_BINARY_DIR}/syntax-check.flags)
list(JOIN pushdown_flags " " flags)
file(GENERATE OUTPUT ${flags_file} CONTENT
     "-std=c++20 -fsyntax-only ${flags} \"-I${CMAKE_CURRENT_SOURCE_DIR}\" \"-I$<JOIN:${include_dirs},\" \"-I>\"\n")
set(pushdown_syntax_check ${CMAKE_CXX_COMPILER} @${flags_file})

# Each file must fail with the sentence of its `// expect:` comment, and compile with PUSHDOWN_TWIN defined.
function(pushdown_add_compile_failures)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGV})
    if(NOT sources)
        message(FATAL_ERROR "no file matches ${ARGV}")
    endif()
    foreach(source IN LISTS sources)
        file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/tests ${source})
        add_test(NAME ${name}
                 COMMAND bash ${PROJECT_SOURCE_DIR}/tests/harness/compile-failure ${source} ${pushdown_syntax_check})
        set_tests_properties(${name} PROPERTIES LABELS compile-failure)
    endforeach()
endfunction()

if(PUSHDOWN_PORTABLE_CHECKS)
    set(include_dir ${PROJECT_SOURCE_DIR}/include)
    file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${include_dir} ${include_dir}/*.hpp)
    foreach(header IN LISTS headers)
        add_test(NAME alone:${header} COMMAND ${pushdown_syntax_check} -include ${header} -x c++ /dev/null)
        set_tests_properties(alone:${header} PROPERTIES LABELS header)
    endforeach()
endif()

pushdown_add_subfolders()
