cmake_minimum_required(VERSION 3.22)
project(host LANGUAGES C)

find_package(moonscope 0.1 REQUIRED)
add_executable(embed embed.c)
target_link_libraries(embed PRIVATE moonscope::moonscope)
