include("${CMAKE_CURRENT_LIST_DIR}/moonscope-targets.cmake")
