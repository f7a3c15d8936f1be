// Reads the parts of a function other than its instructions.
#include "vm/lua_private.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "vm/bytecode.h"

ms_vm_outline ms_vm_outline_of(const Proto *proto) {
  return (ms_vm_outline){
      .source = proto->source ? getstr(proto->source) : NULL,
      .line = proto->linedefined,
      .last_line = proto->lastlinedefined,
      .n_instructions = proto->sizecode,
      .n_constants = proto->sizek,
      .n_upvalues = proto->sizeupvalues,
      .n_locals = proto->sizelocvars,
      .n_children = proto->sizep,
  };
}

Proto *ms_vm_child(const Proto *proto, int index) {
  return proto->p[index];
}

void ms_vm_lines(const Proto *proto, int *lines) {
  int line = proto->lineinfo ? proto->linedefined : 0;
  lines[0] = 0;
  for (int pc = 0; pc < proto->sizecode; pc++) {
    int step = proto->lineinfo ? proto->lineinfo[pc] : 0;
    line = step == ABSLINEINFO ? luaG_getfuncline(proto, pc) : line + step;
    lines[pc + 1] = line;
  }
}

// Locals are listed as they start, and each takes the register above those still in scope.
void ms_vm_locals(const Proto *proto, ms_vm_local *out) {
  int ends[MAXARG_A + 1];
  unsigned in_scope = 0;
  for (int index = 0; index < proto->sizelocvars; index++) {
    const LocVar *local = &proto->locvars[index];
    while (in_scope > 0 && ends[in_scope - 1] <= local->startpc) in_scope--;
    out[index] = (ms_vm_local){local->varname ? getstr(local->varname) : "", in_scope,
                               local->startpc + 1, local->endpc};
    if (in_scope < MAXARG_A) ends[in_scope++] = local->endpc;
  }
}

const char *ms_vm_upvalue_name(const Proto *proto, int index) {
  const TString *name = proto->upvalues[index].name;
  return name ? getstr(name) : "";
}

enum { NUMBER_BOUND = 48 };

size_t ms_vm_literal_bound(const Proto *proto, int index) {
  const TValue *value = &proto->k[index];
  return ttisstring(value) ? tsslen(tsvalue(value)) * 4 + 2 : NUMBER_BOUND;
}

static char *quote(const TString *string, char *out) {
  static const char special[] = "\"\\\a\b\f\n\r\t\v", letters[] = "\"\\abfnrtv";
  const unsigned char *bytes = (const unsigned char *)getstr(string);
  *out++ = '"';
  for (size_t at = 0, size = tsslen(string); at < size; at++) {
    unsigned char byte = bytes[at];
    if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') {
      *out++ = (char)byte;
      continue;
    }
    const char *found = memchr(special, byte, sizeof special - 1);
    *out++ = '\\';
    if (found) {
      *out++ = letters[found - special];
    } else {
      for (int unit = 100; unit > 0; unit /= 10) *out++ = (char)('0' + byte / unit % 10);
    }
  }
  *out++ = '"';
  return out;
}

static char *format_float(lua_Number number, char *out) {
  char *end = out + snprintf(out, NUMBER_BOUND, LUA_NUMBER_FMT, number);
  char *point = strchr(out, lua_getlocaledecpoint());
  if (point) *point = '.'; // A literal does not follow the program's locale.
  return out + strspn(out, "-0123456789") == end ? stpcpy(end, ".0") : end;
}

size_t ms_vm_literal(const Proto *proto, int index, char *out) {
  const TValue *value = &proto->k[index];
  if (ttisinteger(value))
    return (size_t)snprintf(out, NUMBER_BOUND, LUA_INTEGER_FMT, ivalue(value));
  if (ttisfloat(value)) return (size_t)(format_float(fltvalue(value), out) - out);
  if (ttisstring(value)) return (size_t)(quote(tsvalue(value), out) - out);
  return (size_t)(stpcpy(out, ttisnil(value) ? "nil" : ttistrue(value) ? "true" : "false") - out);
}
