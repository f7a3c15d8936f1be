# The runtime: Lua, the instruments and the module.

# As objects, for the interpreter, which links it statically.
add_library(ms_runtime INTERFACE)
target_link_libraries(ms_runtime INTERFACE
  $<TARGET_OBJECTS:ms_vm> $<TARGET_OBJECTS:ms_instrument> $<TARGET_OBJECTS:ms_bindings>
  ms_recording ms_lua_headers)

# As libmoonscope.so, for hosts.
set(exports "${PROJECT_SOURCE_DIR}/include/moonscope.map")
add_library(libmoonscope SHARED
  $<TARGET_OBJECTS:ms_vm> $<TARGET_OBJECTS:ms_instrument> $<TARGET_OBJECTS:ms_bindings>)
target_link_libraries(libmoonscope PRIVATE ms_recording ms_lua_headers)
target_include_directories(libmoonscope INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_include_directories(libmoonscope SYSTEM INTERFACE "$<BUILD_INTERFACE:${LUA_HEADERS_DIR}>")
target_link_options(libmoonscope PRIVATE
  "LINKER:--version-script=${exports}" LINKER:-Bsymbolic-functions
  LINKER:-z,nodelete) # Its signal handler and thread destructor must outlive a dlclose.
set_target_properties(libmoonscope PROPERTIES
  OUTPUT_NAME moonscope EXPORT_NAME moonscope VERSION ${PROJECT_VERSION} SOVERSION 0
  LINK_DEPENDS "${exports}")
add_library(moonscope::moonscope ALIAS libmoonscope)
