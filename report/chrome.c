// Timelines in Chrome's trace event format, written event by event.
#include <errno.h>
#include <inttypes.h>
#include <sys/param.h>

#include "recording/code.h"
#include "recording/map.h"
#include "recording/number.h"
#include "report/timeline_figures.h"
#include "report/timeline_formats.h"

enum { MAIN_TRACK = 1 };

// One end of a link. A state's number is its process in the trace.
typedef struct link_end {
  size_t state;
  uint32_t track;
  uint64_t link, time;
} link_end;

typedef struct writer {
  FILE *out;
  bool has_events;
  uint64_t origin; // The earliest moment.
  ms_map links_out, links_in;
  ms_arena arena;
  // Of the timeline that is being written:
  const Ms__Timeline *timeline;
  size_t state;
  ms_text *names, *places; // As JSON strings.
  ms_map tracks;
  ms_arena scratch;
} writer;

static void write_time(const writer *w, const char *key, uint64_t nanoseconds) {
  fprintf(w->out, ",\"%s\":%" PRIu64 ".%03u", key, nanoseconds / 1000,
          (unsigned)(nanoseconds % 1000));
}

// `name` is a JSON string, and `time` counts from the origin. The caller closes the event.
static void open_event(writer *w, char phase, const char *category, const char *name, size_t state,
                       uint32_t track, uint64_t time) {
  fprintf(w->out, "%s\n{\"ph\":\"%c\",\"cat\":\"%s\",\"name\":%s,\"pid\":%zu,\"tid\":%u",
          w->has_events ? "," : "", phase, category, name, state, track);
  write_time(w, "ts", time);
  w->has_events = true;
}

static void name_track(writer *w, uint32_t track) {
  ms_map_entry *entry = ms_map_at(&w->tracks, &w->scratch, track);
  if (!entry || entry->count++ > 0) return;
  open_event(w, 'M', "__metadata", "\"thread_name\"", w->state, track, 0);
  if (track == MAIN_TRACK)
    fputs(",\"args\":{\"name\":\"main\"}}", w->out);
  else
    fprintf(w->out, ",\"args\":{\"name\":\"coroutine %u\"}}", track);
}

static void name_state(writer *w) {
  open_event(w, 'M', "__metadata", "\"process_name\"", w->state, MAIN_TRACK, 0);
  fprintf(w->out, ",\"args\":{\"name\":\"Lua state %zu in process %u", w->state,
          w->timeline->process);
  uint64_t dropped = w->timeline->dropped;
  if (dropped > 0)
    fprintf(w->out, " (%s event%s dropped)", ms_number_of(dropped).digits, ms_plural(dropped));
  fputs("\"}}", w->out);
}

static void write_tags(writer *w, const ms_timeline_span *span) {
  for (size_t i = 0; i < span->n_tags; i++) {
    ms_number buffer;
    ms_tag_value value = ms_value_of_tag(w->timeline, &span->tags[i], &buffer);
    fprintf(w->out, "%s%s:%s", i ? "," : "\"tags\":{", w->names[span->tags[i].name].data,
            (value.is_literal ? value.text : ms_json_quote(value.text, &w->scratch)).data);
  }
  fputc('}', w->out);
}

static void write_span(writer *w, const ms_timeline_span *span) {
  name_track(w, span->track);
  open_event(w, 'X', ms_span_kind_names[span->kind], w->names[span->name].data, w->state,
             span->track, span->start);
  write_time(w, "dur", span->duration);
  fputs(",\"args\":{", w->out);
  const char *place = w->places[span->name].data;
  if (place) fprintf(w->out, "\"source\":%s", place);
  if (span->is_unfinished) fprintf(w->out, "%s\"unfinished\":true", place ? "," : "");
  if (span->n_tags > 0) {
    if (place || span->is_unfinished) fputc(',', w->out);
    write_tags(w, span);
  }
  fputs("}}", w->out);
}

static double as_read(uint64_t nanoseconds) {
  return (double)nanoseconds / 1000;
}

static double end_as_read(const ms_timeline_span *span) {
  return as_read(span->start) + as_read(span->duration);
}

static void end_by(ms_timeline_span *span, double limit) {
  for (uint64_t cut = 1; span->duration > 0 && end_as_read(span) > limit; cut *= 2)
    span->duration -= MIN(cut, span->duration);
}

// Readers add start and duration as doubles, and drop a span that rounding carries past its
// parent's end or the next one's start. Such a span gives up a nanosecond.
static void fit_spans(ms_timeline_view *view, uint64_t origin) {
  ms_timeline_span *spans = view->spans;
  for (size_t i = 0; i < view->n_spans; i++) {
    spans[i].start -= origin;
    for (size_t ended = i - 1; ended != spans[i].parent; ended = spans[ended].parent)
      if (spans[ended].track == spans[i].track) end_by(&spans[ended], as_read(spans[i].start));
  }
  for (size_t i = 0; i < view->n_spans; i++)
    if (spans[i].parent != MS_NO_PARENT) end_by(&spans[i], end_as_read(&spans[spans[i].parent]));
}

static void write_point(writer *w, const ms_timeline_event *point) {
  link_end end = {w->state, point->track, point->value, point->time - w->origin};
  bool is_out = point->kind == MS__EVENT_KIND__EVENT_LINK_OUT;
  name_track(w, point->track);
  if (point->kind == MS__EVENT_KIND__EVENT_MARK) {
    open_event(w, 'I', "mark", w->names[point->name].data, w->state, end.track, end.time);
    fputs(",\"s\":\"t\",\"args\":{}}", w->out);
    return;
  }
  open_event(w, 'I', "link", is_out ? "\"link out\"" : "\"link in\"", w->state, end.track,
             end.time);
  fprintf(w->out, ",\"s\":\"t\",\"args\":{\"link\":\"%" PRIu64 "\"}}", end.link);
  ms_map_entry *entry = is_out ? ms_map_at(&w->links_out, &w->arena, end.link)
                               : ms_map_at(&w->links_in, &w->arena, w->links_in.size);
  if (entry) entry->item = ms_arena_copy(&w->arena, &end, sizeof end);
}

static bool quote_names(writer *w) {
  size_t count = w->timeline->n_names;
  w->names = ms_arena_array(&w->scratch, count, sizeof *w->names);
  w->places = ms_arena_array(&w->scratch, count, sizeof *w->places);
  for (size_t i = 0; w->names && w->places && i < count; i++) {
    const Ms__SpanName *name = w->timeline->names[i];
    w->names[i] = ms_json_quote(ms_text_of_bytes(name->text), &w->scratch);
    if (name->place.len) w->places[i] = ms_json_quote(ms_text_of_bytes(name->place), &w->scratch);
  }
  return !w->scratch.failed;
}

static int write_timeline(writer *w, const Ms__Timeline *timeline) {
  ms_arena_reset(&w->scratch);
  w->timeline = timeline;
  w->state++;
  w->tracks = (ms_map){0};
  ms_timeline_view view;
  int error = ms_view_timeline(&view, timeline, &w->scratch);
  if (error || !quote_names(w)) return error ?: ENOMEM;
  fit_spans(&view, w->origin);
  name_state(w);
  for (size_t i = 0; i < view.n_spans; i++) write_span(w, &view.spans[i]);
  for (size_t i = 0; i < view.n_points; i++) write_point(w, &view.points[i]);
  return w->scratch.failed || w->arena.failed ? ENOMEM : 0;
}

// A link may come in many times, and each arrow needs an id of its own.
static void write_arrows(writer *w) {
  for (size_t i = 0; i < w->links_in.size; i++) {
    const link_end *to = w->links_in.entries[i].item;
    const ms_map_entry *entry = ms_map_find(&w->links_out, to->link);
    if (!entry) continue;
    const link_end *from = entry->item;
    open_event(w, 's', "link", "\"link\"", from->state, from->track, from->time);
    fprintf(w->out, ",\"id\":%zu}", i + 1);
    open_event(w, 'f', "link", "\"link\"", to->state, to->track, to->time);
    fprintf(w->out, ",\"id\":%zu,\"bp\":\"e\"}", i + 1);
  }
}

int ms_chrome_write(FILE *out, const ms_report *report) {
  const Ms__Recording *recording = report->recording;
  writer w = {.out = out, .origin = UINT64_MAX};
  uint64_t dropped = 0;
  for (size_t i = 0; i < recording->n_timelines; i++) {
    const Ms__Timeline *timeline = recording->timelines[i];
    dropped = ms_add_counts(dropped, timeline->dropped);
    for (size_t j = 0; j < timeline->n_event_times; j++)
      w.origin = MIN(w.origin, timeline->event_times[j]);
  }
  fputs("{\"traceEvents\":[", out);
  int error = 0;
  for (size_t i = 0; !error && i < recording->n_timelines; i++)
    error = write_timeline(&w, recording->timelines[i]);
  if (!error) write_arrows(&w);
  fprintf(out, "\n],\"displayTimeUnit\":\"ns\",\"otherData\":{\"dropped\":%" PRIu64 "}}\n",
          dropped);
  ms_arena_free(&w.scratch);
  ms_arena_free(&w.arena);
  return error;
}
