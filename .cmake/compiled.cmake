# Offers pushdown::compiled, which holds the run-time side once: each .ipp file is one of its units. It is built only if
# something links it, and also where the package is installed, so always with the user's own compiler and flags.
function(pushdown_add_compiled include_dir)
    if(TARGET pushdown::compiled)
        return()
    endif()
    string(REGEX REPLACE "[][*?]" "[\\0]" pattern ${include_dir})
    file(GLOB_RECURSE units CONFIGURE_DEPENDS ${pattern}/pushdown/*.ipp)
    if(NOT TARGET CURL::libcurl)
        list(FILTER units EXCLUDE REGEX "/pushdown/http/[^/]*$")
    endif()
    set_source_files_properties(${units} PROPERTIES LANGUAGE CXX)
    add_library(pushdown_compiled STATIC EXCLUDE_FROM_ALL ${units})
    add_library(pushdown::compiled ALIAS pushdown_compiled)
    set_target_properties(pushdown_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_definitions(pushdown_compiled PUBLIC PUSHDOWN_COMPILED)
    target_link_libraries(pushdown_compiled PUBLIC pushdown::pushdown)
    if(TARGET CURL::libcurl)  # its headers alone: a program that uses the client links pushdown::http
        target_include_directories(pushdown_compiled SYSTEM PRIVATE
                                   $<TARGET_PROPERTY:CURL::libcurl,INTERFACE_INCLUDE_DIRECTORIES>)
    endif()
endfunction()
