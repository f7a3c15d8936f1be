# Compiler settings and output folders that every target shares.

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
else()
  # The build type is the parent's to choose, but choosing none should not mean a slow Lua.
  add_compile_options($<$<CONFIG:>:-O2>)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

find_package(PkgConfig REQUIRED)

if(MOONSCOPE_SANITIZE STREQUAL "thread")
  add_compile_options(-O1 -g -fsanitize=thread)
  add_link_options(-fsanitize=thread)
elseif(MOONSCOPE_SANITIZE)
  add_compile_options(-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

# Every target made of our own source links this. Upstream's files are system headers to it.
add_library(ms_settings INTERFACE)
target_include_directories(ms_settings INTERFACE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(ms_settings INTERFACE _GNU_SOURCE MS_VERSION="${PROJECT_VERSION}")
target_compile_options(ms_settings INTERFACE
  -Wall -Wextra -fvisibility=hidden $<$<BOOL:${MOONSCOPE_STRICT}>:-Werror>)
