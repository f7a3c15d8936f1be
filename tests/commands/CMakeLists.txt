foreach(topic counts endings bad_input text overhead cover selection merging readers diff children)
  ms_lua_test(commands-${topic} ${topic}_test.lua)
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
