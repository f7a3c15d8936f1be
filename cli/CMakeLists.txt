add_subdirectory(lua)
