# Every change that Moonscope makes to Lua's source. The edited copy goes to LUA_EDITED_DIR.
# The calls that these edits add are defined in vm/hooks.h.

set(LUA_EDITED_DIR "${PROJECT_BINARY_DIR}/lua-edited")

file(GLOB lua_files RELATIVE "${LUA_SOURCE_DIR}" "${LUA_SOURCE_DIR}/l*.[ch]")
foreach(file IN LISTS lua_files)
  file(READ "${LUA_SOURCE_DIR}/${file}" text_${file})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${LUA_SOURCE_DIR}/${file}")
endforeach()

# Sets `position` to where `anchor` stands in `file`, which must be in exactly one place.
function(locate file anchor)
  string(FIND "${text_${file}}" "${anchor}" first)
  string(FIND "${text_${file}}" "${anchor}" last REVERSE)
  if(first EQUAL -1 OR NOT first EQUAL last)
    message(FATAL_ERROR "Cannot edit Lua ${LUA_RELEASE}: ${file} must hold this once:\n${anchor}")
  endif()
  set(position ${first} PARENT_SCOPE)
endfunction()

# Replaces `anchor` with `replacement`, in which <> stands for the anchor.
function(edit file anchor replacement)
  locate(${file} "${anchor}")
  string(REPLACE "<>" "${anchor}" replacement "${replacement}")
  string(REPLACE "${anchor}" "${replacement}" text "${text_${file}}")
  set(text_${file} "${text}" PARENT_SCOPE)
endfunction()

# Debian 12's patch for CVE-2022-33099 leaves luaV_concat using the stack from before a __concat
# metamethod, which may have moved it. Later releases of Lua have this form instead.
string(REPLACE "L->top = top - (n - 1);" "L->top -= n - 1;" text_lvm.c "${text_lvm.c}")

# Lua 5.4.4 raises a division by zero with a stale stack top, and so can overwrite live registers.
string(REPLACE "if (n == 0)\n      luaG_" "if (n == 0) ms_on_division_by_zero(L), luaG_"
  text_lvm.c "${text_lvm.c}")

# Fields.
edit(lobject.h "#include \"llimits.h\"" "<>\n#include \"vm/engine.h\"")
edit(lobject.h "Instruction *code;" "<> ms_proto_fields ms;")
edit(lstate.h "int nextraargs;" "<> uintptr_t ms_edge;")
edit(lstate.h "ptrdiff_t old_errfunc;" "int old_errfunc; uint32_t ms_span;") # A frame stays as small.
edit(lstate.h "void *ud_warn;" "<> ms_engine ms;")
edit(lstate.h "unsigned short nci;" "<> ms_thread_fields ms;")

# The lives of states and functions.
edit(lstate.c "for (i=0; i < LUA_NUMTAGS; i++) g->mt[i] = NULL;" "<> ms_on_new_state(L);")
edit(lstate.c "lua_assert(gettotalbytes(g) == sizeof(LG));" "ms_on_free_state(L); <>")
edit(lstate.c "/* only the main thread can be closed */" "<> ms_on_close_state(L);")
edit(lfunc.c "f->source = NULL;" "<> ms_on_new_proto(L, f);")
edit(lfunc.c "luaM_freearray(L, f->code, f->sizecode);" "ms_on_free_proto(L, f); <>")

# Making a state.
edit(lauxlib.c "LUALIB_API lua_State *luaL_newstate (void) {"
  "<> return ms_vm_new_state(l_alloc, NULL); }
  lua_State *ms_vm_new_state (lua_Alloc allocator, void *data) {")
edit(lauxlib.c "lua_newstate(l_alloc, NULL)" "lua_newstate(allocator, data)")
edit(linit.c "LUALIB_API void luaL_openlibs (" "void ms_vm_open_libraries (")

# Seeds.
edit(lstate.c "= luai_makeseed(L);" "= ms_seed(luai_makeseed(L));")
edit(lmathlib.c "time(NULL)" "ms_seed(<>)")
edit(lmathlib.c "(size_t)L" "ms_seed(<>)")
edit(ltablib.c "= l_randomizePivot();" "= ms_seed(l_randomizePivot());")

# Loading.
edit(lapi.c "LUA_API int lua_load (" "int ms_vm_load (")
edit(lauxlib.c "lua_load(L, getF, &lf," "ms_load_file(filename, L, getF, &lf,")

# Calls and returns.
edit(ldo.c "lua_unlock(L);\n  n = (*f)(L);" "ms_on_c_call(L, f); <>")
edit(ldo.c "int wanted = ci->nresults;" "<> ms_on_return(L, ci, nres);")
edit(ldo.c "checkstackGCp(L, fsize - delta, func);" "func = ms_on_tail_call(L, ci, func); <>")
edit(lfunc.c "poptbclist(L);" "ms_on_close(L, tbc); <>")
edit(lfunc.c "level = restorestack(L, levelrel);\n  }" "<> ms_on_close(L, level);")

# Errors.
edit(ldebug.c "l_noret luaG_errormsg (lua_State *L) {" "<> ms_on_raise(L);")
edit(ldo.c "l_noret luaD_throw (lua_State *L, int errcode) {" "<> ms_on_throw(L, errcode);")
edit(ldo.c "/* an error occurred? */" "<> ms_on_unwind(L, old_ci, status);")
edit(ldo.c "restore saved state and repeat */" "<> ms_on_unwind(L, old_ci, status);")
edit(ldo.c "L->ci = ci;  /* go down to recovery" "ms_on_unwind(L, ci, status); <>")
edit(ldo.c "ptrdiff_t old_errfunc = L->errfunc;" "<> uint32_t ms_span = ms_on_pcall(L);")
edit(ldo.c "restorestack(L, old_top));" "<> ms_on_pcall_failed(L, ms_span, status);")
edit(lapi.c "ci->u.c.old_errfunc = L->errfunc;" "<> ci->u.c.ms_span = ms_on_pcall(L);")
edit(ldo.c "luaD_seterrorobj(L, status, func);" "<> ms_on_pcall_failed(L, ci->u.c.ms_span, status);")

# Sampling.
edit(ldo.c "lj.status = LUA_OK;" "ms_entry ms_before; ms_on_enter(L, &ms_before); <>")
edit(ldo.c "return lj.status;" "ms_on_leave(L, &ms_before); <>")
edit(ldo.c "if (g->panic) {" "<> ms_on_panic();")
edit(lapi.c "luaD_callnoyield(L, func, nresults);" "ms_call_from_c(L, func, nresults);")
edit(lmem.c "g->GCdebt += size;" "<> ms_on_allocation(L, size, tag != 0);")
edit(lmem.c "(g->GCdebt + nsize) - osize;" "<> ms_on_allocation(L, nsize - osize, false);")

# The collector.
edit(lgc.c "static void markmt (global_State *g) {" "<> ms_on_mark_roots(g);")
edit(lgc.c "if(isdecGCmodegen(g))" "ms_on_collector(L, MS_EVENT_GC_BEGIN); <>")
edit(lgc.c "      incstep(L, g);" "<> ms_on_collector(L, MS_EVENT_GC_END);")
edit(lgc.c "g->gcemergency = isemergency;" "ms_on_collector(L, MS_EVENT_GC_BEGIN); <>")
edit(lgc.c "g->gcemergency = 0;" "<> ms_on_full_collection_end(L);")
edit(lvm.c "luaH_resizearray(L, h, last)" "<>, updatetrap(ci)")
edit(lgc.c "L->ci->callstatus |= CIST_FIN;" "<> ms_on_finalizer(L, true);")
edit(lgc.c "L->ci->callstatus &= ~CIST_FIN;" "<> ms_on_finalizer(L, false);")
edit(lgc.c "deletelist(L, g->allgc," "ms_on_last_finalizer(L); <>")

# Coroutines.
edit(ldo.c "status = luaD_rawrunprotected(L, resume, &nargs);" "ms_on_enter_coroutine(L); <>")
edit(ldo.c "/* remove args from the stack */" "<> ms_on_refused_resume(L);")
edit(ldo.c "ccall(L, firstArg - 1," "ccall(L, ms_on_begin(L, firstArg) - 1,")
edit(ldo.c "mark that it is running (again) */" "<> firstArg = ms_on_resume(L, firstArg);")
edit(ldo.c "if (l_unlikely(!yieldable(L))) {" "<> ms_on_refused_yield(L);")
edit(ldo.c "L->status = LUA_YIELD;" "ms_on_yield(L); <>")
edit(ldo.c "status = precover(L, status);" "<> ms_on_leave_coroutine(L, from, status);")
edit(lstate.c "int luaE_resetthread (" "int ms_reset_thread (")
edit(ldo.c "luaV_finishOp(L);  /* finish interrupted instruction */\n      luaV_execute(L, ci);"
  "ms_continue_after_yield(L, ci);")
edit(ldo.c "luaV_execute(L, ci);  /* just continue" "ms_continue_after_hook(L, ci);  /* continue")

# The interpreter loop moves to a file of its own, so that it can be compiled more than once.
edit(lvm.c "#include \"ljumptab.h\"" "#include \"vm/loop_entry.h\"")

# Left to itself, gcc keeps this in a scratch register, and reloads that before every dispatch.
edit(lvm.c "  LClosure *cl;\n  TValue *k;" "LClosure *volatile cl; TValue *k;")

# A loop may stop short, and then says where another is to go on.
edit(lvm.c "return;  /* end this frame */" "return (ms_handoff){0};")
edit(lvm.c "void luaV_execute (" "ms_handoff luaV_execute (")
locate(lvm.c "ms_handoff luaV_execute (")
string(SUBSTRING "${text_lvm.c}" ${position} -1 text_lvm_loop.c)
string(SUBSTRING "${text_lvm.c}" 0 ${position} text_lvm.c)

foreach(file IN LISTS lua_files ITEMS lvm_loop.c)
  file(WRITE "${LUA_EDITED_DIR}/new" "${text_${file}}")
  file(COPY_FILE "${LUA_EDITED_DIR}/new" "${LUA_EDITED_DIR}/${file}" ONLY_IF_DIFFERENT)
endforeach()
file(REMOVE "${LUA_EDITED_DIR}/new")
