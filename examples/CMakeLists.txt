if(PUSHDOWN_CLI)
    pushdown_require(CLI11 CLI11::CLI11 "CLI11 for its command line" libcli11-dev)
    # Its headers alone: Debian's target would make the command need a shared library.
    find_path(PUSHDOWN_TOML_INCLUDE_DIR toml++/toml.h)
    if(NOT PUSHDOWN_TOML_INCLUDE_DIR)
        message(FATAL_ERROR " pushdown needs toml++ for its command line, which was not found. "
                            "On Debian and Ubuntu: apt install libtomlplusplus-dev")
    endif()
    file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
    pushdown_add_program(pushdown_cli ENGINE SOURCES ${cli_sources} LIBRARIES CLI11::CLI11)
    set_target_properties(pushdown_cli PROPERTIES OUTPUT_NAME pushdown RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    target_include_directories(pushdown_cli SYSTEM PRIVATE ${PUSHDOWN_TOML_INCLUDE_DIR})
    install(TARGETS pushdown_cli)
endif()

if(SKBUILD)
    include(python/module.cmake)
endif()

if(NOT BUILD_TESTING AND NOT PUSHDOWN_EXAMPLES)
    return()
endif()

# Builds bin/example_<name>, which is also a test: it must exit with 0 when given ARGUMENTS.
function(pushdown_add_example name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "ENGINE" "" "SOURCES;ARGUMENTS")
    if(arg_ENGINE)
        set(engine ENGINE)
    endif()
    pushdown_add_program(example_${name} ${engine} ${arg_UNPARSED_ARGUMENTS} SOURCES ${arg_SOURCES})
    set_target_properties(example_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    add_test(NAME example.${name} COMMAND example_${name} ${arg_ARGUMENTS})
    set_tests_properties(example.${name} PROPERTIES TIMEOUT 300 LABELS "example;$<$<BOOL:${arg_ENGINE}>:engine>")
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    file(STRINGS ${source} engine REGEX "^#include .pushdown/embedded/" LIMIT_COUNT 1)
    list(TRANSFORM engine REPLACE ".+" ENGINE)
    pushdown_add_example(${name} ${engine} SOURCES ${source})
endforeach()

pushdown_add_subfolders()
