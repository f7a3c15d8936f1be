// All of Lua as one translation unit, so that the compiler can inline across its files.
#include "vm/lua_private.h"

#include "vm/c_names.h"
#include "vm/hooks.h"
#include "vm/vm.h"

// Small functions on the loops' hottest paths, which the compiler would call out of line.
#define ALWAYS_INLINE inline __attribute__((always_inline))
// NOLINTBEGIN(readability-redundant-declaration)
ALWAYS_INLINE const TValue *luaH_getshortstr(Table *t, TString *key);
ALWAYS_INLINE const TValue *luaH_getstr(Table *t, TString *key);
ALWAYS_INLINE lua_Integer luaV_idiv(lua_State *L, lua_Integer m, lua_Integer n);
ALWAYS_INLINE lua_Integer luaV_mod(lua_State *L, lua_Integer m, lua_Integer n);
ALWAYS_INLINE lua_Integer luaV_shiftl(lua_Integer x, lua_Integer y);
// NOLINTEND(readability-redundant-declaration)

// NOLINTBEGIN(bugprone-suspicious-include)
// After inlining, gcc warns of paths in Lua's code that cannot run, system header or not.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wstringop-overread"
#endif
#include <lapi.c>
#include <lcode.c>
#include <lctype.c>
#include <ldebug.c>
#include <ldo.c>
#include <ldump.c>
#include <lfunc.c>
#include <lgc.c>
#include <llex.c>
#include <lmem.c>
#include <lobject.c>
#include <lopcodes.c>
#include <lparser.c>
#include <lstate.c>
#include <lstring.c>
#include <ltable.c>
#include <ltm.c>
#include <lundump.c>
#include <lvm.c>
#include <lzio.c>
#pragma GCC diagnostic pop

#include "vm/execute.h"

#include <lauxlib.c>
#include <lbaselib.c>
#include <lcorolib.c>
#include <ldblib.c>
#include <linit.c>
#include <liolib.c>
#include <lmathlib.c>
#include <loadlib.c>
#include <loslib.c>
#include <lstrlib.c>
#include <ltablib.c>
#include <lutf8lib.c>
// NOLINTEND(bugprone-suspicious-include)

const char *ms_vm_inner_library_name(lua_CFunction code) {
  if (code == luaB_auxwrap) return "(wrapped coroutine)";
  bool is_searcher = code == searcher_Lua || code == searcher_C || code == searcher_Croot ||
                     code == searcher_preload;
  return is_searcher ? "(module searcher)" : NULL;
}
