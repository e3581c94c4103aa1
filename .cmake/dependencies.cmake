# Finds what the headers need, both for this build and, once installed, for find_package(pushdown).

# Looks for `package` unless the including project already offers `target`. Sets pushdown_missing to advice on failure.
macro(pushdown_find package target title debian_package)
    if(NOT TARGET ${target})
        find_package(${package} CONFIG QUIET)
    endif()
    if(NOT TARGET ${target})
        string(APPEND pushdown_missing
               " pushdown needs ${title}, which was not found. On Debian and Ubuntu: apt install ${debian_package}\n")
    endif()
endmacro()

# The same, for a part of this project that cannot go on without it.
macro(pushdown_require package target title debian_package)
    pushdown_find(${package} ${target} "${title}" ${debian_package})
    if(pushdown_missing)
        message(FATAL_ERROR "${pushdown_missing}")
    endif()
endmacro()

set(pushdown_missing "")
pushdown_find(Boost Boost::headers "Boost.Hana" libboost-dev)
pushdown_find(range-v3 range-v3::range-v3 "range-v3" librange-v3-dev)
pushdown_find(fmt fmt::fmt "fmt" libfmt-dev)
find_package(Threads REQUIRED)
find_package(nlohmann_json CONFIG QUIET)  # only pushdown::embedded and pushdown::http use it
if(NOT TARGET CURL::libcurl)
    find_package(CURL 7.83 QUIET)  # only pushdown::http uses it
endif()

# pip builds the command and the module too, and whoever runs it should learn of all that is missing at once.
if(SKBUILD AND PROJECT_IS_TOP_LEVEL)
    pushdown_find(CLI11 CLI11::CLI11 "CLI11" libcli11-dev)
    pushdown_find(nlohmann_json nlohmann_json::nlohmann_json "nlohmann-json" nlohmann-json3-dev)
    pushdown_find(tomlplusplus tomlplusplus::tomlplusplus "toml++" libtomlplusplus-dev)
    pushdown_find(CURL CURL::libcurl "libcurl" libcurl4-openssl-dev)
endif()

# The installed package reports through find_package instead, which the caller may have made optional.
if(pushdown_missing AND NOT CMAKE_FIND_PACKAGE_NAME STREQUAL "pushdown")
    message(FATAL_ERROR "${pushdown_missing}")
endif()
