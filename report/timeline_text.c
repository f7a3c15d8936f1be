#include <sys/param.h>

#include "recording/number.h"
#include "report/amounts.h"
#include "report/grid.h"
#include "report/timeline_figures.h"
#include "report/timeline_formats.h"

enum { DEEPEST_INDENT = 20, MOST_TAGS = 16 };

static void write_filters(FILE *out, const ms_report *report, const Ms__Timeline *timeline) {
  if (timeline->keep_percentile > 0)
    ms_write_sentence(out, report, "Kept: outermost spans slower than their p%g.",
                      timeline->keep_percentile);
  if (timeline->keep_over > 0)
    ms_write_sentence(out, report, "Kept: outermost spans slower than %s.",
                      ms_time_text(timeline->keep_over).digits);
  if (timeline->min_duration > 0)
    ms_write_sentence(out, report, "Left out: what took under %s.",
                      ms_time_text(timeline->min_duration).digits);
}

static bool filter_alike(const Ms__Timeline *a, const Ms__Timeline *b) {
  return a->keep_percentile == b->keep_percentile && a->keep_over == b->keep_over &&
         a->min_duration == b->min_duration;
}

static void write_head(FILE *out, const ms_report *report, const ms_timeline_figures *f) {
  const Ms__Recording *recording = report->recording;
  Ms__Timeline *const *timelines = recording->timelines;
  ms_write_headline(out, report, "%s span%s kept in %s Lua state%s, %s event%s dropped",
                    ms_number_of(f->n_spans).digits, ms_plural(f->n_spans),
                    ms_number_of(recording->n_timelines).digits, ms_plural(recording->n_timelines),
                    ms_number_of(f->dropped).digits, ms_plural(f->dropped));
  for (size_t i = 0; i < recording->n_timelines; i++)
    if (i == 0 || !filter_alike(timelines[i - 1], timelines[i]))
      write_filters(out, report, timelines[i]);
  if (f->dropped > 0) {
    ms_write_sentence(out, report,
                      "To drop fewer, raise --capacity or use --min-duration or --keep.");
    ms_write_sentence(out, report, "The figures by name cover every finished span, kept or not.");
  }
  if (f->n_unfinished > 0)
    ms_write_sentence(out, report, "%s span%s had not finished.",
                      ms_number_of(f->n_unfinished).digits, ms_plural(f->n_unfinished));
}

static int write_latencies(FILE *out, const ms_report *report, const ms_timeline_figures *f) {
  ms_grid grid = {{"Name", "Count", "p50", "p99", "Max", "Total", "Source"},
                  .ends_with_text = true};
  for (size_t i = 0; i < MIN(f->n_latencies, report->style.top); i++) {
    const Ms__SpanName *name = &f->latencies[i];
    ms_grid_add_row(&grid, MS_PLAIN, ms_text_of_bytes(name->text));
    ms_grid_printf(&grid, "%s", ms_number_of(ms_latency_count(name)).digits);
    const uint64_t times[] = {ms_latency_percentile(name, 50), ms_latency_percentile(name, 99),
                              name->longest, name->total};
    for (size_t j = 0; j < sizeof times / sizeof *times; j++)
      ms_grid_printf(&grid, "%s", ms_time_text(times[j]).digits);
    ms_grid_add(&grid, ms_text_of_bytes(name->place));
  }
  ms_grid_add_rest(&grid, f->n_latencies, report->style.top);
  return ms_grid_finish(&grid, out, report);
}

static ms_text with_word(ms_text words, ms_text word, ms_arena *arena) {
  return ms_text_join(words, words.size > 0 ? " " : "", word, arena);
}

static ms_text details_of(const Ms__Timeline *timeline, const ms_timeline_span *span,
                          ms_arena *arena) {
  ms_text details = ms_text_of_bytes(timeline->names[span->name]->place);
  for (size_t i = 0; i < MIN(span->n_tags, MOST_TAGS); i++) {
    ms_number buffer;
    ms_text key = ms_text_of_bytes(timeline->names[span->tags[i].name]->text);
    ms_text value = ms_value_of_tag(timeline, &span->tags[i], &buffer).text;
    details = with_word(details, ms_text_join(key, "=", value, arena), arena);
  }
  if (span->n_tags > MOST_TAGS)
    details =
        with_word(details, ms_text_printf(arena, "(%zu more)", span->n_tags - MOST_TAGS), arena);
  return span->is_unfinished ? with_word(details, ms_text_of("(unfinished)"), arena) : details;
}

static void add_tree(ms_grid *grid, const ms_span_tree *tree) {
  for (size_t i = 0; i < tree->n_shown; i++) {
    const ms_timeline_span *span = tree->shown[i];
    int levels = (int)MIN(span->depth - tree->root->depth, DEEPEST_INDENT);
    ms_text indent = ms_text_printf(&grid->arena, "%*s", 2 * levels, "");
    ms_text name = ms_text_of_bytes(tree->timeline->names[span->name]->text);
    ms_grid_add_row(grid, i == 0 ? MS_ACCENT : MS_PLAIN,
                    ms_text_join(indent, "", name, &grid->arena));
    ms_grid_printf(grid, "%s", ms_time_text(span->duration).digits);
    ms_grid_printf(grid, "%s", i == 0 ? "" : ms_time_text(span->start - tree->root->start).digits);
    ms_text details = details_of(tree->timeline, span, &grid->arena);
    if (i == 0 && tree->may_be_partial)
      details = with_word(details, ms_text_of("(partial)"), &grid->arena);
    ms_grid_add(grid, details);
  }
  size_t rest = tree->n_within + 1 - tree->n_shown;
  if (rest > 0)
    ms_grid_add_row(grid, MS_FAINT,
                    ms_text_printf(&grid->arena, "  (%s shorter)", ms_number_of(rest).digits));
}

static int write_slowest(FILE *out, const ms_report *report, const ms_timeline_figures *f) {
  ms_grid grid = {{"Slowest spans", "Took", "After", "Details"}, .ends_with_text = true};
  for (size_t i = 0; i < f->n_slowest; i++) add_tree(&grid, &f->slowest[i]);
  return ms_grid_finish(&grid, out, report);
}

int ms_timelines_write(FILE *out, const ms_report *report) {
  ms_timeline_figures figures;
  int error = ms_figure_timelines(&figures, report);
  if (!error) {
    write_head(out, report, &figures);
    error = write_latencies(out, report, &figures) ?: write_slowest(out, report, &figures);
  }
  ms_arena_free(&figures.arena);
  return error;
}
