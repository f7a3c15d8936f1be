# Gets Lua's source into a folder, from a tarball, from apt or from lua.org.

# The pinned releases: the SHA-256 of lua.org's tarball, which Debian carries unchanged, and the
# suites to ask for it. sid moves on, so the suite that inherits its release is named after it.
set(LUA_5.4.4_SHA256 164c7849653b80ae67bec4b7473b884bf5cc8d2dca05653475ec2ed27b9ebf61)
set(LUA_5.4.4_SUITES bookworm)
set(LUA_5.4.7_SHA256 9fbf5e28ef86c69858f6d3d34eccc32e911c1a28b4120ff3e84aaa70cfbf1e30)
set(LUA_5.4.7_SUITES trixie)
set(LUA_5.4.9_SHA256 2335b6c582a52654f94612bf10d2f4672805d05329aa6568b1d8cd9e5c6fb8e6)
set(LUA_5.4.9_SUITES sid forky)

set(MOONSCOPE_LUA_MIRROR "https://www.lua.org/ftp" CACHE STRING "Where lua-RELEASE.tar.gz is")
set(MOONSCOPE_LUA_SHA256 "" CACHE STRING "The download's SHA-256, in place of the pinned one")
mark_as_advanced(MOONSCOPE_LUA_MIRROR MOONSCOPE_LUA_SHA256)

function(ms_lua_unpack tarball folder)
  file(MAKE_DIRECTORY "${folder}")
  execute_process(COMMAND "${CMAKE_COMMAND}" -E tar xf "${tarball}" WORKING_DIRECTORY "${folder}"
    RESULT_VARIABLE failed ERROR_QUIET)
  if(failed)
    message(FATAL_ERROR " ${tarball} is not a whole tarball")
  endif()
endfunction()

# ms_lua_apt_source(FOLDER [SUITE]): leaves FOLDER empty where apt is missing or fails.
function(ms_lua_apt_source folder)
  file(REMOVE_RECURSE "${folder}")
  find_program(apt_get apt-get NO_CACHE)
  if(NOT apt_get)
    return()
  endif()
  string(JOIN "/" package lua5.4 ${ARGN})
  message(STATUS "Getting the source package ${package} with apt")
  set(log "${PROJECT_BINARY_DIR}/lua-source.log")
  execute_process(
    COMMAND bash "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../scripts/apt-source.sh" "${folder}" ${ARGN}
    RESULT_VARIABLE failed OUTPUT_FILE "${log}" ERROR_FILE "${log}")
  if(failed)
    message(STATUS "apt could not get ${package}: see ${log}")
    file(REMOVE_RECURSE "${folder}")
  endif()
endfunction()

# Unpacks a release in the folder, from the first of the suites that has it, else from the mirror.
function(ms_lua_download release suites folder)
  set(expected "${LUA_${release}_SHA256}")
  if(MOONSCOPE_LUA_SHA256)
    string(TOLOWER "${MOONSCOPE_LUA_SHA256}" expected)
  elseif(NOT expected)
    message(FATAL_ERROR " Lua ${release} has no pinned checksum: set MOONSCOPE_LUA_SHA256")
  endif()

  file(REMOVE_RECURSE "${folder}")
  set(tarball "${folder}/lua5.4_${release}.orig.tar.gz")
  foreach(suite IN LISTS suites)
    if(NOT EXISTS "${tarball}")
      ms_lua_apt_source("${folder}" ${suite})
      set(origin "Debian ${suite}'s Lua ${release}")
    endif()
  endforeach()

  if(NOT EXISTS "${tarball}")
    set(origin "${MOONSCOPE_LUA_MIRROR}/lua-${release}.tar.gz")
    message(STATUS "Downloading ${origin}")
    file(DOWNLOAD "${origin}" "${tarball}" STATUS status INACTIVITY_TIMEOUT 60)
    list(POP_FRONT status failed reason)
    if(failed)
      message(FATAL_ERROR " Cannot download ${origin}: ${reason}.\n"
        " To build offline, set MOONSCOPE_LUA_SOURCE to a folder or tarball of Lua's source.")
    endif()
  endif()

  file(SHA256 "${tarball}" actual)
  if(NOT actual STREQUAL expected)
    file(REMOVE "${tarball}")
    message(FATAL_ERROR " ${origin} has the SHA-256 ${actual}, not ${expected}")
  endif()
  ms_lua_unpack("${tarball}" "${folder}")
endfunction()
