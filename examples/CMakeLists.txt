set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

foreach(example embed embed_tracer)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE ms_settings libmoonscope)
endforeach()
