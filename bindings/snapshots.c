// What is common to turning C snapshots into tables.
#include <errno.h>
#include <lauxlib.h>
#include <string.h>

#include "bindings/bindings.h"

#define OWNER_TYPE "moonscope.snapshot"

static void empty(ms_owner *owner) {
  if (owner->snapshot) moonscope_cleanup_run(owner->cleanup);
  owner->snapshot = NULL;
}

static int release(lua_State *L) {
  empty(luaL_checkudata(L, 1, OWNER_TYPE));
  return 0;
}

ms_owner *ms_push_owner(lua_State *L, void (*release_snapshot)(void *snapshot)) {
  luaL_checkstack(L, LUA_MINSTACK, "too many results");
  ms_owner *owner = lua_newuserdatauv(L, sizeof *owner, 0);
  *owner = (ms_owner){.release = release_snapshot};
  luaL_newmetatable(L, OWNER_TYPE);
  lua_pushcfunction(L, release);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  return owner;
}

void *ms_own(lua_State *L, ms_owner *owner, void *snapshot) {
  if (snapshot && !(owner->cleanup = moonscope_cleanup_add(L, owner->release, snapshot))) {
    owner->release(snapshot);
    snapshot = NULL;
    errno = ENOMEM;
  }
  if (!snapshot) luaL_error(L, "cannot take a snapshot: %s", strerror(errno));
  return owner->snapshot = snapshot;
}

void ms_drop_owner(lua_State *L, ms_owner *owner) {
  empty(owner);
  lua_remove(L, -2);
}

void ms_set_count(lua_State *L, const char *key, uint64_t count) {
  lua_pushinteger(L, (lua_Integer)count);
  lua_setfield(L, -2, key);
}

void ms_set_text(lua_State *L, const char *key, const char *text) {
  lua_pushstring(L, text);
  lua_setfield(L, -2, key);
}

void ms_set_seconds(lua_State *L, const char *key, uint64_t nanoseconds) {
  lua_pushnumber(L, (lua_Number)nanoseconds * 1e-9);
  lua_setfield(L, -2, key);
}
