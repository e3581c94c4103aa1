# Built only by pip, which pyproject.toml tells how.
find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
    message(FATAL_ERROR " pushdown needs Python's headers, which were not found. On Debian and Ubuntu: apt install python3-dev")
endif()
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NOMINSIZE python/module.cpp)
target_link_libraries(_core PRIVATE pushdown::compiled nlohmann_json::nlohmann_json)

# The wheel carries the shared libraries that not every Linux has. An RPATH, unlike a RUNPATH, holds for theirs too.
set_target_properties(_core pushdown_cli PROPERTIES INSTALL_RPATH "$ORIGIN/lib;$ORIGIN/../lib")
target_link_options(_core PRIVATE LINKER:--disable-new-dtags)
target_link_options(pushdown_cli PRIVATE LINKER:--disable-new-dtags)
install(TARGETS _core pushdown_cli RUNTIME_DEPENDENCY_SET needed
        LIBRARY DESTINATION pushdown COMPONENT python
        RUNTIME DESTINATION pushdown/bin COMPONENT python)
install(RUNTIME_DEPENDENCY_SET needed
        PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\\+\\+)\\.so"
        LIBRARY DESTINATION pushdown/lib COMPONENT python)
# A wheel holds no links, and the loader asks for each library by its short name.
install(CODE [[
    file(GLOB libraries "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/pushdown/lib/*")
    foreach(name IN LISTS libraries)
        if(IS_SYMLINK "${name}")
            file(REAL_PATH "${name}" real)
            file(RENAME "${real}" "${name}")
        endif()
    endforeach()]] COMPONENT python)
