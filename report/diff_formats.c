#include "report/diff_formats.h"

#include <math.h>
#include <sys/param.h>

#include "recording/number.h"
#include "report/grid.h"

static bool has_grown(const ms_change *change) {
  return change->counts[MS_NEW] > change->counts[MS_OLD];
}

static ms_number percent_text(const ms_change *change) {
  ms_number text;
  if (change->counts[MS_OLD] == 0) return (ms_number){"new"};
  if (change->counts[MS_NEW] == 0) return (ms_number){"gone"};
  snprintf(text.digits, sizeof text.digits, "%+.2f%%", ms_change_percent(change));
  return text;
}

static void add_row(ms_grid *grid, const ms_change *change) {
  ms_grid_add_row(grid, MS_PLAIN, change->name);
  for (int side = 0; side < MS_N_SIDES; side++)
    ms_grid_printf(grid, "%s", ms_number_of(change->counts[side]).digits);
  ms_grid_printf(grid, "%c%s", has_grown(change) ? '+' : '-',
                 ms_number_of(ms_change_size(change)).digits);
  ms_grid_printf(grid, "%s", percent_text(change).digits);
  const ms_counted_function *counted = ms_changed_function(change);
  if (counted)
    ms_grid_add(grid, ms_name_place(counted->source, counted->function->line, &grid->arena));
}

static void add_rows(ms_grid *grid, const ms_change *changes, size_t count, size_t top) {
  for (size_t i = 0; i < MIN(count, top); i++) add_row(grid, &changes[i]);
  if (count > top)
    ms_grid_add_row(grid, MS_FAINT,
                    ms_text_printf(&grid->arena, "... %s more", ms_number_of(count - top).digits));
}

static void write_total(FILE *out, const ms_report *report) {
  const ms_change *total = &report->diff->total;
  ms_number now = ms_number_of(total->counts[MS_NEW]);
  const char *plural = ms_plural(total->counts[MS_NEW]);
  if (ms_change_size(total) == 0)
    ms_write_headline(out, report, "%s instruction%s, as before", now.digits, plural);
  else
    ms_write_headline(out, report, "%s instruction%s, %s %s (%s) from %s", now.digits, plural,
                      has_grown(total) ? "up" : "down", ms_number_of(ms_change_size(total)).digits,
                      percent_text(total).digits, ms_number_of(total->counts[MS_OLD]).digits);
}

int ms_diff_write(FILE *out, const ms_report *report) {
  const ms_diff *diff = report->diff;
  write_total(out, report);
  ms_grid functions = {{"Function", "Old", "New", "Change", "Percent", "Source"},
                       .ends_with_text = true};
  add_rows(&functions, diff->functions, diff->n_functions, report->style.top);
  int error = ms_grid_finish(&functions, out, report);
  ms_grid opcodes = {.headings = {"Opcode", "Old", "New", "Change", "Percent"}};
  add_rows(&opcodes, diff->opcodes, diff->n_opcodes, report->style.top);
  return ms_grid_finish(&opcodes, out, report) ?: error;
}

static void set_counts(ms_document *doc, json_object *item, const ms_change *change) {
  int64_t size = (int64_t)MIN(ms_change_size(change), INT64_MAX);
  ms_json_set_count(doc, item, "old", change->counts[MS_OLD]);
  ms_json_set_count(doc, item, "new", change->counts[MS_NEW]);
  ms_json_set_integer(doc, item, "change", has_grown(change) ? size : -size);
  if (isfinite(ms_change_percent(change)))
    ms_json_set_real(doc, item, "percent", ms_change_percent(change));
}

static void set_function(ms_document *doc, json_object *item, const ms_change *change) {
  static const char *const calls[] = {"old_calls", "new_calls"};
  const ms_counted_function *counted = ms_changed_function(change);
  ms_json_set_text(doc, item, "name", change->name);
  ms_json_set_source(doc, item, counted->source->name, counted->source->variant);
  ms_json_set_count(doc, item, "line", counted->function->line);
  set_counts(doc, item, change);
  for (int side = 0; side < MS_N_SIDES; side++)
    ms_json_set_count(doc, item, calls[side],
                      change->functions[side] ? change->functions[side]->calls : 0);
}

void ms_diff_add_json(ms_document *doc, const ms_diff *diff) {
  set_counts(doc, ms_json_member(doc, doc->root, "instructions"), &diff->total);
  json_object *functions = ms_json_list(doc, doc->root, "functions");
  for (size_t i = 0; i < diff->n_functions; i++)
    set_function(doc, ms_json_append(doc, functions), &diff->functions[i]);
  json_object *opcodes = ms_json_list(doc, doc->root, "opcodes");
  for (size_t i = 0; i < diff->n_opcodes; i++) {
    json_object *item = ms_json_append(doc, opcodes);
    ms_json_set_text(doc, item, "name", diff->opcodes[i].name);
    set_counts(doc, item, &diff->opcodes[i]);
  }
}
