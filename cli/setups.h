// The ways in which `moonscope overhead` runs a script. Each is one row of its report.
#ifndef MS_CLI_SETUPS_H
#define MS_CLI_SETUPS_H

#include "recording/recording.pb-c.h"

typedef enum ms_event_kind {
  MS_NO_EVENTS,
  MS_INSTRUCTION_EVENTS,
  MS_LINE_EVENTS,
  MS_CALL_EVENTS, // Calls and returns.
  MS_EVENT_KINDS,
} ms_event_kind;

typedef struct ms_setup {
  const char *name;  // In JSON.
  const char *label; // In text.
  ms_event_kind events;
  uint32_t kinds;      // What is measured, as by a command.
  const char *prelude; // Lua that runs before the script, or NULL.
} ms_setup;

// The first is what the others are compared with.
extern const ms_setup ms_setups[];
extern const size_t ms_n_setups;

// Adds up the events of a run whose instructions were counted. Returns 0, ENOMEM or EBADMSG.
int ms_count_events(const Ms__Recording *recording, uint64_t events[MS_EVENT_KINDS]);

#endif
