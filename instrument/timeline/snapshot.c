// A moonscope_trace is a copy of a recording's Timeline, behind accessors.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "instrument/message_copy.h"
#include "instrument/timeline/timeline.h"
#include "recording/timeline.h"

struct moonscope_trace {
  ms_arena arena;
  Ms__Timeline *message;
  ms_timeline_view view;
  const Ms__SpanName **latencies;
  size_t n_latencies;
};

static int copy_timeline(const Ms__Recording *recording, void *data) {
  static const Ms__Timeline empty = MS__TIMELINE__INIT;
  moonscope_trace *trace = data;
  const Ms__Timeline *timeline = recording->n_timelines ? recording->timelines[0] : &empty;
  trace->message = ms_copy_message(&timeline->base, &trace->arena);
  return trace->message ? 0 : ENOMEM;
}

static int index_names(moonscope_trace *trace) {
  const Ms__Timeline *message = trace->message;
  trace->latencies = ms_arena_array(&trace->arena, message->n_names, sizeof(Ms__SpanName *));
  for (size_t index = 0; index < message->n_texts; index++)
    ms_end_with_nul(&message->texts[index], &trace->arena);
  for (size_t index = 0; index < message->n_names && trace->latencies; index++) {
    Ms__SpanName *name = message->names[index];
    ms_end_with_nul(&name->text, &trace->arena);
    ms_end_with_nul(&name->place, &trace->arena);
    if (name->n_counts > 0) trace->latencies[trace->n_latencies++] = name;
  }
  return trace->arena.failed ? ENOMEM : 0;
}

moonscope_trace *moonscope_timeline_take(moonscope_timeline *tl) {
  moonscope_trace *trace = calloc(1, sizeof *trace);
  if (!trace) return NULL;
  pthread_mutex_lock(&tl->mutex); // Waits for other readers for as long as they take.
  int error = ms_timeline_lend(tl, &(Ms__Recording)MS__RECORDING__INIT, copy_timeline, trace);
  pthread_mutex_unlock(&tl->mutex);
  if (!error) error = index_names(trace);
  if (!error) error = ms_view_timeline(&trace->view, trace->message, &trace->arena);
  if (!error) return trace;
  moonscope_trace_free(trace);
  errno = error;
  return NULL;
}

void moonscope_trace_free(moonscope_trace *trace) {
  if (trace) ms_arena_free(&trace->arena);
  free(trace);
}

uint64_t moonscope_trace_dropped(const moonscope_trace *trace) {
  return trace->message->dropped;
}

static moonscope_value text_of(ProtobufCBinaryData text) {
  return (moonscope_value){.type = MOONSCOPE_TEXT, .text = (char *)text.data, .size = text.len};
}

static const char *place_of(const Ms__SpanName *name) {
  return name->place.len > 0 ? (char *)name->place.data : NULL;
}

bool moonscope_trace_span(const moonscope_trace *trace, size_t index, moonscope_span_row *row) {
  static const char *const kinds[] = {"span", "call", "gc", "suspended"};
  if (index >= trace->view.n_spans) return false;
  const ms_timeline_span *span = &trace->view.spans[index];
  const Ms__SpanName *name = trace->message->names[span->name];
  *row = (moonscope_span_row){text_of(name->text), place_of(name),     kinds[span->kind],
                              span->track,         span->depth,        span->start,
                              span->duration,      span->is_unfinished};
  return true;
}

bool moonscope_trace_tag(const moonscope_trace *trace, size_t span, size_t index,
                         moonscope_value *key, moonscope_value *value) {
  if (span >= trace->view.n_spans || index >= trace->view.spans[span].n_tags) return false;
  const ms_timeline_event *tag = &trace->view.spans[span].tags[index];
  *key = text_of(trace->message->names[tag->name]->text);
  *value = (moonscope_value){
      .type = (moonscope_value_type)(tag->kind - MS__EVENT_KIND__EVENT_INTEGER_TAG)};
  switch (value->type) {
  case MOONSCOPE_INTEGER: value->integer = (int64_t)tag->value; break;
  case MOONSCOPE_NUMBER: memcpy(&value->number, &tag->value, sizeof value->number); break;
  case MOONSCOPE_BOOLEAN: value->boolean = tag->value != 0; break;
  case MOONSCOPE_TEXT: *value = text_of(trace->message->texts[tag->value]); break;
  }
  return true;
}

bool moonscope_trace_point(const moonscope_trace *trace, size_t index, moonscope_point_row *row) {
  static const char *const kinds[] = {"mark", "link_out", "link_in"};
  if (index >= trace->view.n_points) return false;
  const ms_timeline_event *point = &trace->view.points[index];
  *row = (moonscope_point_row){kinds[point->kind - MS__EVENT_KIND__EVENT_MARK],
                               text_of(trace->message->names[point->name]->text), point->value,
                               point->track, point->time};
  return true;
}

bool moonscope_trace_latency(const moonscope_trace *trace, size_t index,
                             moonscope_latency_row *row) {
  if (index >= trace->n_latencies) return false;
  const Ms__SpanName *name = trace->latencies[index];
  *row = (moonscope_latency_row){text_of(name->text), place_of(name), ms_latency_count(name),
                                 name->total, name->longest};
  return true;
}

uint64_t moonscope_trace_percentile(const moonscope_trace *trace, size_t index, double percent) {
  bool is_valid = index < trace->n_latencies && percent >= 0 && percent <= 100;
  return is_valid ? ms_latency_percentile(trace->latencies[index], percent) : 0;
}
