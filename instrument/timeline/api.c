// What a program records: spans, tags, marks and links.
#include <string.h>
#include <unistd.h>

#include "instrument/labels.h"
#include "instrument/timeline/spans.h"

moonscope_name moonscope_timeline_name(moonscope_timeline *tl, const char *text, size_t size) {
  return ms_span_name_number(&tl->names, text, size);
}

static moonscope_name known(const moonscope_timeline *tl, moonscope_name name) {
  return name < MS_OWN(tl->names.count) ? name : MS_OVERFLOW_NAME;
}

// Ids rise along a chain, so the search ends at the span's depth.
MS_HOT ms_open_span *find(const moonscope_timeline *tl, lua_State *L, moonscope_span id) {
  for (uint32_t number = id ? ms_fields_of(L)->span : 0; number;) {
    ms_open_span *span = ms_open_span_at(tl, number);
    if (span->id == id && ms_kind_of(span) == MS__EVENT_KIND__EVENT_SPAN) return span;
    if (span->id < id) break;
    number = span->parent;
  }
  return NULL;
}

static void tag(moonscope_timeline *tl, const ms_open_span *span, moonscope_name key,
                const moonscope_value *value) {
  if (!span || MS_OWN(span->start) == 0) return;
  uint64_t bits = 0;
  switch (value->type) {
  case MOONSCOPE_INTEGER: bits = (uint64_t)value->integer; break;
  case MOONSCOPE_NUMBER: memcpy(&bits, &value->number, sizeof bits); break;
  case MOONSCOPE_BOOLEAN: bits = value->boolean; break;
  case MOONSCOPE_TEXT: bits = MIN(value->size, MS_MAX_TEXT); break;
  default: return;
  }
  uint64_t what = ms_what(MS__EVENT_KIND__EVENT_INTEGER_TAG + value->type,
                          ms_depth_in(MS_OWN(span->what)), known(tl, key));
  ms_timeline_write(tl, span, (ms_ring_event){what, MS_OWN(span->track), MS_OWN(span->start), bits},
                    value->text);
}

static __attribute__((noinline)) void tag_with_labels(moonscope_timeline *tl, lua_State *L,
                                                      const ms_open_span *span) {
  const ms_label *labels[MS_MAX_LABELS];
  for (size_t count = ms_labels_in_force(L, labels); count-- > 0;) {
    const ms_label *label = labels[count];
    tag(tl, span, moonscope_timeline_name(tl, label->key, strlen(label->key)),
        &(moonscope_value){
            .type = MOONSCOPE_TEXT, .text = label->value, .size = strlen(label->value)});
  }
}

MS_HOT moonscope_span begin(moonscope_timeline *tl, lua_State *L, moonscope_name name,
                            ptrdiff_t position) {
  const ms_open_span *span =
      ms_span_open(tl, L, MS__EVENT_KIND__EVENT_SPAN, known(tl, name), position);
  if (!span) return 0;
  if (MS_RARELY(tl->state->has_labels)) tag_with_labels(tl, L, span);
  return span->id;
}

moonscope_span moonscope_span_open(moonscope_timeline *tl, lua_State *L, moonscope_name name) {
  return tl->is_recording ? begin(tl, L, name, ms_vm_hold_frame(L)) : 0;
}

moonscope_span moonscope_span_begin_for_caller(moonscope_timeline *tl, lua_State *L,
                                               moonscope_name name) {
  return tl->is_recording ? begin(tl, L, name, MS_ANY_FRAME) : 0;
}

void moonscope_span_close(moonscope_timeline *tl, lua_State *L, moonscope_span span) {
  ms_open_span *found = find(tl, L, span);
  if (found) ms_span_end(tl, ms_fields_of(L), found);
}

void moonscope_span_tag(moonscope_timeline *tl, lua_State *L, moonscope_span span,
                        moonscope_name key, const moonscope_value *value) {
  tag(tl, find(tl, L, span), key, value);
}

static void write_point(moonscope_timeline *tl, lua_State *L, Ms__EventKind kind,
                        moonscope_name name, uint64_t link) {
  if (!tl->is_recording) return;
  const ms_open_span *span = ms_open_span_at(tl, ms_fields_of(L)->span);
  ms_ring_event event = {ms_what(kind, 0, known(tl, name)), ms_track_of(tl, L), ms_next_moment(tl),
                         link};
  ms_timeline_write(tl, span, event, NULL);
}

void moonscope_mark(moonscope_timeline *tl, lua_State *L, moonscope_name name) {
  write_point(tl, L, MS__EVENT_KIND__EVENT_MARK, name, 0);
}

// A link is a serial number under a process id, so that it can cross to another process.
enum { SERIAL_BITS = 40 };
static _Atomic uint64_t n_links;
static _Atomic uint64_t own_prefix;

static void note_process(void) {
  own_prefix = (uint64_t)getpid() << SERIAL_BITS;
}

__attribute__((constructor)) static void follow_forks(void) {
  note_process();
  pthread_atfork(NULL, NULL, note_process);
}

moonscope_link moonscope_link_out(moonscope_timeline *tl, lua_State *L) {
  moonscope_link link = own_prefix + ++n_links;
  write_point(tl, L, MS__EVENT_KIND__EVENT_LINK_OUT, 0, link);
  return link;
}

bool moonscope_link_in(moonscope_timeline *tl, lua_State *L, moonscope_link link) {
  enum { PID_BITS = 22 };
  uint64_t process = link >> SERIAL_BITS, serial = link - (process << SERIAL_BITS);
  if (process == 0 || process > 1 << PID_BITS || serial == 0) return false;
  if (link - serial == own_prefix && serial > n_links) return false;
  write_point(tl, L, MS__EVENT_KIND__EVENT_LINK_IN, 0, link);
  return true;
}
