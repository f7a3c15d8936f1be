// ms.timeline.
#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

#include "bindings/bindings.h"

enum { DURATION_SIZE = 32 };

// The option's value as a text to parse, or "". A number is seconds, written with no decimal point,
// which would follow the locale.
static const char *duration_text(lua_State *L, char buffer[DURATION_SIZE]) {
  if (lua_type(L, -1) == LUA_TNUMBER) {
    snprintf(buffer, DURATION_SIZE, "%.0fns", lua_tonumber(L, -1) * 1e9);
    return buffer;
  }
  const char *text = ms_string_or_empty(L, -1);
  return strlen(text) == lua_rawlen(L, -1) ? text : "";
}

static void read_option(lua_State *L, moonscope_timeline_options *options) {
  const char *name = ms_string_or_empty(L, -2);
  char buffer[DURATION_SIZE];
  if (strcmp(name, "capacity") == 0) {
    options->capacity = ms_check_option_range(L, 1, MOONSCOPE_MIN_CAPACITY, MOONSCOPE_MAX_CAPACITY);
  } else if (strcmp(name, "calls") == 0) {
    ms_expect_option(L, 1, lua_isboolean(L, -1), "a boolean");
    options->calls = lua_toboolean(L, -1);
  } else if (strcmp(name, "keep") == 0) {
    bool is_valid = moonscope_parse_keep(duration_text(L, buffer), options);
    ms_expect_option(L, 1, is_valid,
                     "\"all\", a duration such as \"5ms\" or a percentile such as \"p99\"");
  } else if (strcmp(name, "min_duration") == 0) {
    bool is_valid = moonscope_parse_duration(duration_text(L, buffer), &options->min_duration);
    ms_expect_option(L, 1, is_valid, "a duration such as \"5us\"");
  } else {
    ms_refuse_option(L, 1, "the options are capacity, calls, keep, min_duration");
  }
}

static int start(lua_State *L) {
  moonscope_timeline_options options = {.size = sizeof options};
  bool has_options = !lua_isnoneornil(L, 1);
  for (bool more = ms_first_option(L, 1); more; more = ms_next_option(L, 1))
    read_option(L, &options);
  const char *refusal =
      moonscope_timeline_start(ms_enter_timeline(L), L, has_options ? &options : NULL);
  return refusal ? luaL_error(L, "cannot start the timeline: %s", refusal) : 0;
}

static int stop(lua_State *L) {
  moonscope_timeline_stop(ms_enter_timeline(L));
  return 0;
}

static int running(lua_State *L) {
  lua_pushboolean(L, moonscope_timeline_running(ms_enter_timeline(L)));
  return 1;
}

static int clear(lua_State *L) {
  moonscope_timeline_clear(ms_enter_timeline(L));
  return 0;
}

static void push_value(lua_State *L, moonscope_value value) {
  switch (value.type) {
  case MOONSCOPE_INTEGER: lua_pushinteger(L, value.integer); break;
  case MOONSCOPE_NUMBER: lua_pushnumber(L, value.number); break;
  case MOONSCOPE_BOOLEAN: lua_pushboolean(L, value.boolean); break;
  case MOONSCOPE_TEXT: lua_pushlstring(L, value.text, value.size); break;
  }
}

static void set_name(lua_State *L, moonscope_value name) {
  push_value(L, name);
  lua_setfield(L, -2, "name");
}

static void set_tags(lua_State *L, const moonscope_trace *trace, size_t span) {
  lua_newtable(L);
  moonscope_value key, value;
  for (size_t index = 0; moonscope_trace_tag(trace, span, index, &key, &value); index++) {
    push_value(L, key);
    push_value(L, value);
    lua_rawset(L, -3);
  }
  lua_setfield(L, -2, "tags");
}

static void set_spans(lua_State *L, const moonscope_trace *trace) {
  lua_newtable(L);
  moonscope_span_row row;
  for (size_t index = 0; moonscope_trace_span(trace, index, &row); index++) {
    lua_createtable(L, 0, 8);
    set_name(L, row.name);
    if (row.place) ms_set_text(L, "place", row.place);
    ms_set_text(L, "kind", row.kind);
    ms_set_count(L, "track", row.track);
    ms_set_count(L, "depth", row.depth);
    ms_set_seconds(L, "start", row.start);
    ms_set_seconds(L, "duration", row.duration);
    lua_pushboolean(L, row.is_unfinished);
    lua_setfield(L, -2, "unfinished");
    set_tags(L, trace, index);
    lua_rawseti(L, -2, (lua_Integer)index + 1);
  }
  lua_setfield(L, -2, "spans");
}

static void set_points(lua_State *L, const moonscope_trace *trace) {
  lua_newtable(L);
  moonscope_point_row row;
  for (size_t index = 0; moonscope_trace_point(trace, index, &row); index++) {
    lua_createtable(L, 0, 4);
    ms_set_text(L, "kind", row.kind);
    if (row.link) {
      ms_set_count(L, "link", row.link);
    } else {
      set_name(L, row.name);
    }
    ms_set_count(L, "track", row.track);
    ms_set_seconds(L, "time", row.time);
    lua_rawseti(L, -2, (lua_Integer)index + 1);
  }
  lua_setfield(L, -2, "points");
}

static void set_latencies(lua_State *L, const moonscope_trace *trace) {
  lua_newtable(L);
  moonscope_latency_row row;
  for (size_t index = 0; moonscope_trace_latency(trace, index, &row); index++) {
    lua_createtable(L, 0, 8);
    set_name(L, row.name);
    ms_set_text(L, "place", row.place);
    ms_set_count(L, "count", row.count);
    ms_set_seconds(L, "total", row.total);
    ms_set_seconds(L, "p50", moonscope_trace_percentile(trace, index, 50));
    ms_set_seconds(L, "p90", moonscope_trace_percentile(trace, index, 90));
    ms_set_seconds(L, "p99", moonscope_trace_percentile(trace, index, 99));
    ms_set_seconds(L, "max", row.longest);
    lua_rawseti(L, -2, (lua_Integer)index + 1);
  }
  lua_setfield(L, -2, "latencies");
}

static void release(void *trace) {
  moonscope_trace_free(trace);
}

static int snapshot(lua_State *L) {
  moonscope_timeline *tl = ms_enter_timeline(L);
  ms_owner *owner = ms_push_owner(L, release);
  const moonscope_trace *trace = ms_own(L, owner, moonscope_timeline_take(tl));
  lua_createtable(L, 0, 4);
  ms_set_count(L, "dropped", moonscope_trace_dropped(trace));
  set_spans(L, trace);
  set_points(L, trace);
  set_latencies(L, trace);
  ms_drop_owner(L, owner);
  return 1;
}

void ms_bind_timeline(lua_State *L) {
  static const luaL_Reg functions[] = {{"start", start},       {"stop", stop},
                                       {"running", running},   {"clear", clear},
                                       {"snapshot", snapshot}, {NULL, NULL}};
  moonscope_timeline *tl = moonscope_timeline_of(L);
  if (!tl) luaL_error(L, "not enough memory");
  luaL_newlib(L, functions);
  lua_setfield(L, -2, "timeline");
  ms_bind_spans(L, tl);
}
