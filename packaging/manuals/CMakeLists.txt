# Man pages and shell completions, made from what the commands print for --help.

set(made "${CMAKE_CURRENT_BINARY_DIR}/made")
add_custom_command(OUTPUT "${made}/man1/moonscope.1"
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${made}"
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${made}/man1" "${made}/bash" "${made}/zsh"
  COMMAND moonscope-lua -E generate.lua $<TARGET_FILE_DIR:moonscope> "${made}"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  DEPENDS moonscope moonscope-lua bash.lua generate.lua help.lua man.lua zsh.lua
  COMMENT "Writing the man pages and completions"
  VERBATIM)
add_custom_target(ms_manuals ALL DEPENDS "${made}/man1/moonscope.1")

install(DIRECTORY "${made}/man1" DESTINATION share/man)
install(DIRECTORY "${made}/bash/" DESTINATION share/bash-completion/completions)
install(DIRECTORY "${made}/zsh/" DESTINATION share/zsh/site-functions)
