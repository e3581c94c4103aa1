# A user's project. The packaging tests copy it out of the checkout, with examples/contract.cpp beside it.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(GIT_URL)
    include(FetchContent)
    FetchContent_Declare(pushdown GIT_REPOSITORY ${GIT_URL} GIT_TAG main)
    FetchContent_MakeAvailable(pushdown)
else()
    find_package(pushdown 0.2 REQUIRED)
endif()

add_executable(contract contract.cpp)
target_link_libraries(contract PRIVATE pushdown::pushdown)

add_executable(service EXCLUDE_FROM_ALL service.cpp)
target_link_libraries(service PRIVATE pushdown::compiled)

if(MIGRATIONS)
    pushdown_add_schema(warehouse SCHEMA ${MIGRATIONS} VERSION 26.3..26.7 SETTINGS max_threads=2 INLINE_VIEWS)
    add_executable(generated generated.cpp)
    target_link_libraries(generated PRIVATE warehouse)
endif()

if(NOT TARGET pushdown::embedded)
    message(FATAL_ERROR "pushdown::embedded is missing")
endif()
