# What the project's own programs have in common. docs/development.md describes the functions built on this.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(pushdown_flags -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion)
if(PUSHDOWN_WERROR)
    list(APPEND pushdown_flags -Werror)
endif()
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    # A quarter of the default, so that users keep room for schemas larger than ours.
    list(APPEND pushdown_flags -fconstexpr-steps=250000)
endif()

set(pushdown_sanitizer_undefined -fsanitize=undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
set(pushdown_sanitizer_address -fsanitize=address ${pushdown_sanitizer_undefined})
set(pushdown_sanitizer_thread -fsanitize=thread -g1)

set_target_properties(pushdown_compiled PROPERTIES CXX_STANDARD 20 CXX_EXTENSIONS OFF EXPORT_COMPILE_COMMANDS ON)
target_compile_options(pushdown_compiled PRIVATE ${pushdown_flags})
if(PUSHDOWN_SANITIZE)
    target_compile_options(pushdown_compiled PRIVATE ${pushdown_sanitizer_undefined})
endif()

# One program, compiled as one translation unit: the headers cost far more than the sources that use them.
function(pushdown_add_program target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "ENGINE;HEADER_ONLY" "SANITIZER" "SOURCES;LIBRARIES")
    if(arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "${target}: unknown arguments ${arg_UNPARSED_ARGUMENTS}")
    endif()
    if(NOT arg_SOURCES)
        file(GLOB arg_SOURCES CONFIGURE_DEPENDS *.cpp)
    endif()
    if(PUSHDOWN_SANITIZE AND arg_ENGINE)
        set(arg_SANITIZER undefined)  # chDB crashes as it loads into a process that has AddressSanitizer
    elseif(PUSHDOWN_SANITIZE)
        set(arg_SANITIZER address)
    endif()

    add_executable(${target} ${arg_SOURCES})
    list(LENGTH arg_SOURCES source_count)
    if(source_count GREATER 1)
        set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
        # GCC takes the sources of a unity build for headers, where a member of a file-local type is suspect.
        target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    endif()
    target_compile_options(${target} PRIVATE ${pushdown_flags} ${pushdown_sanitizer_${arg_SANITIZER}})
    target_link_options(${target} PRIVATE ${pushdown_sanitizer_${arg_SANITIZER}})
    target_link_libraries(${target} PRIVATE pushdown::$<IF:$<BOOL:${arg_HEADER_ONLY}>,pushdown,compiled> ${arg_LIBRARIES})
    if(arg_ENGINE)
        pushdown_require(nlohmann_json nlohmann_json::nlohmann_json "nlohmann-json" nlohmann-json3-dev)
        target_link_libraries(${target} PRIVATE pushdown::embedded)
    endif()
endfunction()

function(pushdown_add_subfolders)
    file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
endfunction()
