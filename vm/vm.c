#include "vm/lua_private.h"

#include <string.h>

#include "vm/hooks.h"
#include "vm/vm.h"

_Static_assert(offsetof(lua_State, ms) == MS_THREAD_FIELDS_OFFSET, "ms_fields_of finds them");

ms_engine *ms_vm_engine(lua_State *L) {
  return &G(L)->ms;
}

bool ms_vm_is_main_thread(lua_State *L) {
  return L == G(L)->mainthread;
}

struct ms_function **ms_vm_function_record(Proto *proto) {
  return &proto->ms.function;
}

struct ms_function *ms_vm_function_of(const Proto *proto) {
  return proto->ms.function;
}

Proto *ms_vm_proto_at(lua_State *L, int index) {
  if (!lua_isfunction(L, index) || lua_iscfunction(L, index)) return NULL;
  return ((const LClosure *)lua_topointer(L, index))->p;
}

size_t ms_vm_heap_bytes(lua_State *L) {
  return gettotalbytes(G(L));
}

bool ms_vm_has_only_c_frames(lua_State *L) {
  return L == G(L)->mainthread && !ms_nearest_lua_frame(L);
}

void ms_vm_each_proto(lua_State *L, void (*visit)(const Proto *proto, void *data), void *data) {
  for (GCObject *object = G(L)->allgc; object; object = object->next)
    if (object->tt == LUA_VPROTO && !isdead(G(L), object)) visit(gco2p(object), data);
}

void ms_vm_raise_memory_error(lua_State *L) {
  luaM_error(L);
}

void ms_vm_short_source(char out[LUA_IDSIZE], const char *source) {
  luaO_chunkid(out, source, strlen(source));
}

ptrdiff_t ms_vm_running_position(lua_State *L) {
  return savestack(L, MS_STACK(L->ci->func));
}

ptrdiff_t ms_vm_hold_frame(lua_State *L) {
  L->ci->callstatus |= MS_FRAME_HELD;
  return ms_vm_running_position(L);
}
