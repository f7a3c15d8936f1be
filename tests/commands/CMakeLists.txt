foreach(topic counts endings bad_input text overhead cover selection merging readers diff children
    progress)
  ms_lua_test(commands-${topic} ${topic}_test.lua)
endforeach()

# Several builds can share one folder of npm packages.
if(NOT NPM_FOLDER)
  unset(NPM_FOLDER CACHE) # An empty -D would otherwise win.
  set(NPM_FOLDER "${PROJECT_BINARY_DIR}/npm" CACHE INTERNAL "")
endif()
set(npm_list "${PROJECT_SOURCE_DIR}/scripts/packages/npm.txt")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${npm_list}")
file(STRINGS "${npm_list}" npm_packages REGEX "^[^#]")
add_custom_command(OUTPUT "${NPM_FOLDER}/installed"
  COMMAND npm install --prefix "${NPM_FOLDER}" --no-save --ignore-scripts --no-audit --no-fund
    --no-update-notifier --prefer-offline ${npm_packages}
  COMMAND "${CMAKE_COMMAND}" -E touch "${NPM_FOLDER}/installed"
  DEPENDS "${npm_list}"
  VERBATIM)
add_custom_target(npm-packages ALL DEPENDS "${NPM_FOLDER}/installed")
find_program(FLAMEGRAPH flamegraph.pl PATHS /usr/share/perl5/Devel/NYTProf REQUIRED)

add_executable(seal seal.c)
target_link_libraries(seal PRIVATE ms_settings ms_recording)
target_compile_definitions(seal PRIVATE XXH_INLINE_ALL)
foreach(topic profile_formats timeline_formats profile_and_trace toggle)
  ms_lua_test(commands-${topic} ${topic}_test.lua
    SEAL=$<TARGET_FILE:seal> "FLAMEGRAPH=${FLAMEGRAPH}" "NPM_FOLDER=${NPM_FOLDER}")
endforeach()

# A host that is not sanitized cannot load a library that is.
if(NOT MOONSCOPE_SANITIZE)
  pkg_check_modules(SYSTEM_LUA REQUIRED IMPORTED_TARGET lua5.4)
  add_executable(stock-host stock_host.c)
  target_link_libraries(stock-host PRIVATE ms_settings PkgConfig::SYSTEM_LUA)
  set_target_properties(stock-host PROPERTIES ENABLE_EXPORTS ON)
  add_library(no-personality MODULE no_personality.c)
  target_link_libraries(no-personality PRIVATE ms_settings)
  set_target_properties(no-personality PROPERTIES LIBRARY_OUTPUT_DIRECTORY .)
  ms_lua_test(commands-hosts hosts_test.lua
    STOCK_HOST=$<TARGET_FILE:stock-host> NO_PERSONALITY=$<TARGET_FILE:no-personality>)
endif()
