// Lua's private headers, and all that differs between its releases.
#ifndef MS_VM_LUA_PRIVATE_H
#define MS_VM_LUA_PRIVATE_H

#define LUA_CORE
#define LUA_LIB
#define ltable_c // These two show more of their headers to the files that they name.
#define lvm_c

#include <lprefix.h>

#include <lua.h>

#include <ldebug.h>
#include <ldo.h>
#include <lfunc.h>
#include <lgc.h>
#include <llex.h>
#include <lobject.h>
#include <lopcodes.h>
#include <lstate.h>
#include <ltable.h>
#include <lvm.h>

#undef LUA_CORE
#undef LUA_LIB
#undef ltable_c
#undef lvm_c

#if LUA_VERSION_RELEASE_NUM >= 50405
#define MS_STACK(field) ((field).p)
#define MS_LOAD_RA() ((void)0)
#else
#define MS_STACK(field) (field)
#define MS_LOAD_RA() (ra = RA(i)) // Each opcode does this for itself in later releases.
#endif

#if LUA_VERSION_RELEASE_NUM >= 50409
#define MS_EXTEND_CI(L) luaE_extendCI(L, 1)
#else
#define MS_EXTEND_CI(L) luaE_extendCI(L)
#endif

#endif
