#include "recording/path.h"

#include <string.h>

bool ms_path_is_absolute(ms_text path) {
  return path.size > 0 && path.data[0] == '/';
}

bool ms_is_lua_name(ms_text name) {
  size_t size = strlen(".lua");
  return name.size >= size && memcmp(name.data + name.size - size, ".lua", size) == 0;
}

bool ms_path_is_within(ms_text path, ms_text folder) {
  return path.size >= folder.size && memcmp(path.data, folder.data, folder.size) == 0 &&
         (path.size == folder.size || path.data[folder.size] == '/');
}

ms_text ms_path_last(ms_text path) {
  const char *slash = memrchr(path.data, '/', path.size);
  return slash ? ms_text_after(path, slash + 1 - path.data) : path;
}

ms_text ms_path_parent(ms_text path) {
  const char *slash = memrchr(path.data, '/', path.size);
  return (ms_text){path.data, slash ? slash - path.data : 0};
}

ms_text ms_path_of_name(ms_text name, ms_text directory, ms_arena *arena) {
  if (ms_path_is_absolute(name)) return ms_text_join(ms_text_of(""), "", name, arena);
  return ms_text_join(directory, "/", name, arena);
}

ms_text ms_name_of_path(ms_text path, ms_text directory) {
  bool is_under = path.size > directory.size && ms_path_is_within(path, directory);
  return is_under && directory.size > 0 ? ms_text_after(path, directory.size + 1) : path;
}
