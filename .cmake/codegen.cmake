# pushdown_add_schema(<name> SCHEMA <file or directory>... [NAMESPACE <name>] [DATABASE <name>])
#
# Makes the interface library <name>, whose header <name>.hpp declares what the SQL files leave standing. The header is
# written again whenever a file is changed, added or removed. docs/codegen.md has the details.
function(pushdown_add_schema name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAMESPACE;DATABASE" "SCHEMA")
    if(arg_UNPARSED_ARGUMENTS OR NOT arg_SCHEMA)
        message(FATAL_ERROR "usage: pushdown_add_schema(<name> SCHEMA <path>... [NAMESPACE <name>] [DATABASE <name>])")
    endif()
    if(NOT DEFINED arg_NAMESPACE)
        string(MAKE_C_IDENTIFIER ${name} arg_NAMESPACE)
    endif()

    set(generator ${PUSHDOWN_EXECUTABLE})
    if(NOT generator)
        set(generator pushdown_generator)
        if(NOT TARGET ${generator})
            add_executable(${generator} EXCLUDE_FROM_ALL ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/codegen.cpp)
            target_link_libraries(${generator} PRIVATE pushdown::pushdown)
        endif()
    endif()

    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name}.pushdown)
    set(header ${folder}/${name}.hpp)
    set(arguments --namespace ${arg_NAMESPACE} --output ${header})
    if(DEFINED arg_DATABASE)
        list(APPEND arguments --database ${arg_DATABASE})
    endif()
    set(inputs "")
    foreach(place IN LISTS arg_SCHEMA)
        cmake_path(ABSOLUTE_PATH place NORMALIZE)
        list(APPEND arguments --schema ${place})
        if(IS_DIRECTORY ${place})
            string(REGEX REPLACE "[][*?]" "[\\0]" pattern ${place})
            file(GLOB_RECURSE place CONFIGURE_DEPENDS ${pattern}/*.[sS][qQ][lL])
        elseif(NOT EXISTS ${place})
            message(FATAL_ERROR "pushdown_add_schema(${name}): ${place} does not exist")
        endif()
        list(APPEND inputs ${place})
    endforeach()

    # A removed file, or an added one with an old date, leaves no input newer than the header. This list then is.
    file(CONFIGURE OUTPUT ${folder}/inputs.txt CONTENT "@arguments@\n@inputs@\n" @ONLY)
    add_custom_command(OUTPUT ${header}
                       COMMAND ${generator} codegen ${arguments}
                       DEPENDS ${generator} ${inputs} ${folder}/inputs.txt
                       COMMENT "Generating ${name}.hpp from its SQL files" VERBATIM)
    add_library(${name} INTERFACE ${header})
    target_include_directories(${name} INTERFACE $<BUILD_INTERFACE:${folder}>)
    target_link_libraries(${name} INTERFACE pushdown::pushdown)
endfunction()
