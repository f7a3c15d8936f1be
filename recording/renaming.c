#include "recording/renaming.h"

#include <ctype.h>

#include "recording/path.h"

ms_text ms_rename_file(const ms_renaming *renaming, ms_text name) {
  if (renaming->from.size == 0) return name;
  ms_text path = ms_path_of_name(name, renaming->from, renaming->arena);
  return ms_name_of_path(ms_align_path(renaming->alignment, path, renaming->arena), renaming->to);
}

ms_text ms_source_of_place(ms_text place) {
  size_t size = place.size;
  while (size > 0 && isdigit((unsigned char)place.data[size - 1])) size--;
  bool has_line = size > 0 && size < place.size && place.data[size - 1] == ':';
  return has_line ? (ms_text){place.data, size - 1} : place;
}

bool ms_place_is_in_file(ms_text place) {
  return ms_path_is_absolute(place) || ms_is_lua_name(ms_source_of_place(place));
}

ProtobufCBinaryData ms_rename_place(const ms_renaming *renaming, ProtobufCBinaryData place) {
  ms_text text = ms_text_of_bytes(place);
  return ms_place_is_in_file(text) ? ms_bytes_of_text(ms_rename_file(renaming, text)) : place;
}

bool ms_is_place_in(ms_text name, ms_text source) {
  return name.size > source.size && ms_text_compare(ms_source_of_place(name), source) == 0;
}
