#include "report/html/html.h"

#include <errno.h>
#include <sys/param.h>

#include "recording/showing.h"
#include "report/coverage_json.h"
#include "report/diff_formats.h"
#include "report/gaps.h"
#include "report/html/page.h"
#include "report/json.h"
#include "report/overhead.h"

extern const unsigned char ms_page_shell[]; // Embed.cmake makes it.

enum { HOTTEST_LINES = 12, MAX_EXCERPT_WIDTH = 160 };

int ms_page_embed(ms_page *page, const char *id, ms_document *doc) {
  fprintf(page->out, "<script type=\"application/json\" id=\"%s\">", id);
  int error = ms_document_embed(doc, page->out);
  fputs("</script>\n", page->out);
  return error;
}

// As in the JSON report, but with only the hottest lines, and their text.
static int add_counters(ms_page *page, const Ms__Recording *recording) {
  ms_summary *summary = ms_summarize(recording);
  if (!summary) return errno;
  ms_document *doc = &page->index;
  summary->n_lines = MIN(summary->n_lines, HOTTEST_LINES);
  ms_summary_add_json(doc, summary);
  json_object *excerpts = ms_json_list(doc, doc->root, "excerpts");
  for (size_t i = 0; i < summary->n_lines; i++)
    ms_json_append_text(doc, excerpts, ms_text_head(summary->lines[i].text, MAX_EXCERPT_WIDTH));
  ms_summary_free(summary);
  return 0;
}

static int add_coverage(ms_page *page, const ms_report *report) {
  const ms_coverage_report *coverage = report->coverage;
  ms_coverage_add_json(&page->index, coverage, false);
  int error = 0;
  for (size_t i = 0; !error && i < coverage->n_sources; i++)
    error = ms_page_add_source(page, report->recording, &coverage->sources[i].named,
                               &coverage->sources[i].hits);
  return error;
}

static int add_recording(ms_page *page, const ms_report *report) {
  const Ms__Recording *recording = report->recording;
  ms_json_set_text(&page->index, page->index.root, "lua", ms_text_of(recording->lua_release));
  int error = report->coverage ? add_coverage(page, report) : 0;
  // What the selection left out of a report of coverage alone stays out of the page.
  if (error || recording->kinds == MS__KIND__KIND_COVERAGE) return error;
  const ms_named_source *sources = ms_name_sources(recording, &page->arena);
  if (!sources) return ENOMEM;
  for (size_t i = 0; !error && i < recording->n_sources; i++)
    error = ms_page_add_source(page, recording, &sources[i], NULL);
  if (!error && ms_has_counters(report)) error = add_counters(page, recording);
  if (!error && recording->kinds & MS__KIND__KIND_PROFILE)
    error = ms_page_add_profiles(page, report);
  if (!error && recording->kinds & MS__KIND__KIND_TIMELINE)
    error = ms_page_add_timelines(page, report);
  return error;
}

static int add_sides(ms_page *page, json_object *item, const ms_diff *diff,
                     const ms_change *change) {
  static const char *const keys[] = {"old", "new"};
  for (int side = 0; side < MS_N_SIDES; side++) {
    const ms_counted_function *counted = change->functions[side];
    if (!counted) continue;
    int error = ms_page_add_source(page, diff->sides[side].recording, counted->source, NULL);
    if (error) return error;
    json_object *place = ms_json_member(&page->index, item, keys[side]);
    ms_page_set_file(page, place, counted->source->source);
    ms_json_set_count(&page->index, place, "line", counted->function->line);
    ms_json_set_count(&page->index, place, "last_line", counted->function->last_line);
  }
  return 0;
}

static int add_diff(ms_page *page, const ms_diff *diff) {
  ms_document *doc = &page->index;
  ms_document nested = {.root = ms_json_member(doc, doc->root, "diff")};
  ms_diff_add_json(&nested, diff);
  json_object *list = ms_json_list(doc, nested.root, "sides");
  int error = nested.failed ? ENOMEM : 0;
  for (size_t i = 0; !error && i < diff->n_functions; i++)
    error = add_sides(page, ms_json_append(doc, list), diff, &diff->functions[i]);
  return error;
}

static void add_gaps(ms_document *doc, json_object *list, const char *subject,
                     const Ms__Recording *recording) {
  ms_gaps gaps = ms_gaps_of(recording);
  for (size_t i = 0; i < gaps.count; i++) {
    json_object *item = ms_json_append(doc, list);
    ms_json_set_text(doc, item, "subject", ms_text_of(subject));
    ms_json_set_text(doc, item, "reason", ms_text_of(gaps.items[i]));
  }
}

static void add_all_gaps(ms_document *doc, const ms_report *report) {
  json_object *list = ms_json_list(doc, doc->root, "gaps");
  if (report->recording) add_gaps(doc, list, "This recording", report->recording);
  if (!report->diff) return;
  add_gaps(doc, list, "The old recording", report->diff->sides[MS_OLD].recording);
  add_gaps(doc, list, "The new recording", report->diff->sides[MS_NEW].recording);
}

int ms_html_write(FILE *out, const ms_report *report) {
  fputs((const char *)ms_page_shell, out);
  ms_page page = {out, .index = ms_document_open()};
  page.files = ms_json_list(&page.index, page.index.root, "files");
  add_all_gaps(&page.index, report);
  int error = report->recording ? add_recording(&page, report) : 0;
  if (!error && report->diff) error = add_diff(&page, report->diff);
  if (report->overhead) ms_overhead_add_json(&page.index, report->overhead);
  if (page.arena.failed) error = ENOMEM;
  ms_arena_free(&page.arena);
  return ms_page_embed(&page, "index", &page.index) ?: error;
}
