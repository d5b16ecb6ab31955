# The man page and the shells' completions, which a tool writes from the program's own list of options.
if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "Man page and completions: none (a cross build needs CMAKE_CROSSCOMPILING_EMULATOR for them)")
  return()
endif()
find_package(CLI11 REQUIRED)

add_executable(write_manual completions.cpp describe.cpp main.cpp man_page.cpp)
target_link_libraries(write_manual PRIVATE raytrace_cli raytrace::raytrace CLI11::CLI11)
target_compile_options(write_manual PRIVATE -O0) # it runs once
string(TIMESTAMP date "%Y-%m-%d" UTC)
set_source_files_properties(man_page.cpp PROPERTIES COMPILE_DEFINITIONS
  "RAYTRACE_DATE=\"${date}\";RAYTRACE_VERSION=\"${PROJECT_VERSION}\";\
RAYTRACE_SUMMARY=\"${PROJECT_DESCRIPTION}\"")

set(files raytrace.1 raytrace.bash raytrace.zsh raytrace.fish)
add_custom_command(OUTPUT ${files} COMMAND write_manual DEPENDS write_manual)
add_custom_target(manual ALL DEPENDS ${files})

set(made "${CMAKE_CURRENT_BINARY_DIR}/raytrace")
install(FILES "${made}.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
configure_file(name_docs.cmake.in name_docs.cmake @ONLY)
install(SCRIPT "${CMAKE_CURRENT_BINARY_DIR}/name_docs.cmake")
install(FILES "${made}.bash" DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" RENAME raytrace)
install(FILES "${made}.zsh" DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/site-functions" RENAME _raytrace)
install(FILES "${made}.fish" DESTINATION "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")
