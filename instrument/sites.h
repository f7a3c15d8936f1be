// Which events can fire on each edge of a function.
#ifndef MS_INSTRUMENT_SITES_H
#define MS_INSTRUMENT_SITES_H

#include "instrument/facts.h"
#include "vm/event.h"

typedef struct ms_site {
  uint16_t events; // An edge that starts a call has `return` too, which is promised there.
  bool jumps;
  bool is_open; // The stack's top is in use, which rules out a shortcut.
  int line;
  int test_pc, test_line; // A branch is told of on the way out of its test.
} ms_site;

// One site for each slot. Returns NULL if memory ran out.
const ms_site *ms_sites_of(const ms_proto *proto);

// The events that a site can fire for one line, or for any if that is 0.
static inline unsigned ms_site_events(const ms_site *site, int line) {
  if (line == 0) return site->events;
  return (site->line == line ? site->events & ~MS_EVENT_BRANCH : 0) |
         (site->test_line == line ? site->events & MS_EVENT_BRANCH : 0);
}

#endif
