// C memory that a state frees if nothing has done so before.
#include <stdlib.h>
#include <utlist.h>

#include "instrument/state.h"

struct moonscope_cleanup {
  moonscope_cleanup *prev, *next;
  ms_state *state;
  void (*release)(void *data);
  void *data;
};

moonscope_cleanup *moonscope_cleanup_add(lua_State *L, void (*release)(void *data), void *data) {
  moonscope_cleanup *cleanup = malloc(sizeof *cleanup);
  if (!cleanup) return NULL;
  *cleanup = (moonscope_cleanup){.state = ms_state_of(L), .release = release, .data = data};
  DL_APPEND(cleanup->state->cleanups, cleanup);
  return cleanup;
}

void moonscope_cleanup_run(moonscope_cleanup *cleanup) {
  DL_DELETE(cleanup->state->cleanups, cleanup);
  cleanup->release(cleanup->data);
  free(cleanup);
}
