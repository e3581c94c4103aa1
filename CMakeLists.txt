cmake_minimum_required(VERSION 3.22)

file(STRINGS include/pushdown/version.hpp version REGEX "^#define PUSHDOWN_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM version REPLACE ".* " "")
list(JOIN version . version)
project(pushdown VERSION ${version} LANGUAGES CXX DESCRIPTION "Predicts whether a ClickHouse filter reaches the indexes")

include(GNUInstallDirs)
include(.cmake/dependencies.cmake)
include(.cmake/codegen.cmake)
include(.cmake/compiled.cmake)

add_library(pushdown INTERFACE)
add_library(pushdown::pushdown ALIAS pushdown)
target_compile_features(pushdown INTERFACE cxx_std_20)
set(system "")
if(NOT PROJECT_IS_TOP_LEVEL)
    set(system SYSTEM)  # as when installed: another project's warning flags are not meant for these headers
endif()
target_include_directories(pushdown ${system} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(pushdown INTERFACE Boost::headers range-v3::range-v3 fmt::fmt Threads::Threads)

add_library(pushdown_embedded INTERFACE)
add_library(pushdown::embedded ALIAS pushdown_embedded)
set_target_properties(pushdown_embedded PROPERTIES EXPORT_NAME embedded)
target_link_libraries(pushdown_embedded INTERFACE pushdown ${CMAKE_DL_LIBS}
                                                  $<TARGET_NAME_IF_EXISTS:nlohmann_json::nlohmann_json>)

add_library(pushdown_http INTERFACE)
add_library(pushdown::http ALIAS pushdown_http)
set_target_properties(pushdown_http PROPERTIES EXPORT_NAME http)
target_link_libraries(pushdown_http INTERFACE pushdown $<TARGET_NAME_IF_EXISTS:CURL::libcurl>
                                              $<TARGET_NAME_IF_EXISTS:nlohmann_json::nlohmann_json>)

pushdown_add_compiled(${PROJECT_SOURCE_DIR}/include)

option(PUSHDOWN_INSTALL "Install the headers and the CMake package" ${PROJECT_IS_TOP_LEVEL})
if(PUSHDOWN_INSTALL)
    include(.cmake/install.cmake)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

option(BUILD_TESTING "Build the tests and the examples" ON)
option(PUSHDOWN_CLI "Build and install bin/pushdown" ON)
option(PUSHDOWN_EXAMPLES "Build the examples even without the tests" OFF)
option(PUSHDOWN_BENCHMARKS "Offer the benchmarks as targets" OFF)
option(PUSHDOWN_WERROR "Treat warnings as errors" OFF)
option(PUSHDOWN_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(PUSHDOWN_PRECOMPILE "Precompile headers for the tests and examples; needs CMAKE_BUILD_TYPE=None" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()

include(.cmake/targets.cmake)
if(BUILD_TESTING)
    enable_testing()
endif()
add_subdirectory(examples)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
if(PUSHDOWN_BENCHMARKS)
    add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()
