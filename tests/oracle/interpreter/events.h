// The four calls that the build adds to its copy of upstream Lua.
#ifndef ORACLE_EVENTS_H
#define ORACLE_EVENTS_H

#include <stdint.h>

struct CallInfo;
struct Proto;
struct lua_State;

void oracle_opened(struct lua_State *L);
void oracle_loaded(struct lua_State *L, const struct Proto *chunk);
void oracle_called(const struct CallInfo *frame);
void oracle_dispatched(const struct CallInfo *frame, const struct Proto *function,
                       const uint32_t *pc);

#endif
