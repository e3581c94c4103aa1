include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/pushdown)
write_basic_package_version_file(pushdown-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/pushdown TYPE INCLUDE)
install(TARGETS pushdown pushdown_embedded pushdown_http EXPORT pushdown-targets)
install(EXPORT pushdown-targets NAMESPACE pushdown:: DESTINATION ${package_dir})
install(FILES .cmake/pushdown-config.cmake .cmake/dependencies.cmake .cmake/codegen.cmake .cmake/codegen.cpp
              .cmake/compiled.cmake ${PROJECT_BINARY_DIR}/pushdown-config-version.cmake DESTINATION ${package_dir})
install(FILES LICENSE TYPE DOC)
