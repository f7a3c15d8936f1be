# Run by CPack on the staged files. Debian compresses man pages, and its zsh looks in another folder.

set(share "${CPACK_TEMPORARY_DIRECTORY}/usr/share")
if(CPACK_GENERATOR STREQUAL "DEB" AND EXISTS "${share}/man")
  file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")
  execute_process(COMMAND gzip -9 --no-name --recursive "${share}/man" COMMAND_ERROR_IS_FATAL ANY)
endif()
