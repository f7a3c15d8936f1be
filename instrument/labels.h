// The labels that samples and spans carry.
#ifndef MS_INSTRUMENT_LABELS_H
#define MS_INSTRUMENT_LABELS_H

#include <lua.h>

typedef struct ms_label {
  struct ms_label *outer;
  size_t users; // Threads, and the labels within this one.
  const char *value;
  size_t size; // Of the key and the value, which lie together with a NUL after each.
  char key[];
} ms_label;

enum { MS_MAX_LABELS = 32 };

// Lists the labels of a running thread and of its resumers, innermost first. An inner label hides
// an outer one of the same key.
size_t ms_labels_in_force(lua_State *L, const ms_label *labels[MS_MAX_LABELS]);

void ms_label_release(ms_label *label);

#endif
