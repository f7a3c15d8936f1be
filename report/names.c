#include "report/names.h"

ms_text ms_unique_name(ms_names *names, ms_text name) {
  ms_map_entry *entry = ms_map_at(&names->uses, &names->arena, ms_text_hash(name, 0));
  if (!entry || ++entry->count == 1) return name;
  ms_text number = ms_text_printf(&names->arena, "%llu", (unsigned long long)entry->count);
  return ms_text_join(name, "#", number, &names->arena);
}

bool ms_forget_names(ms_names *names) {
  bool is_whole = !names->arena.failed;
  ms_arena_free(&names->arena);
  *names = (ms_names){0};
  return is_whole;
}
