#include "report/overhead.h"

#include <math.h>

#include "recording/number.h"
#include "report/grid.h"
#include "report/statistics.h"

typedef struct finding {
  double seconds, ns_per_event;
  ms_estimate ratio;
  bool is_noise;
} finding;

size_t ms_default_rounds(double seconds_per_round) {
  const double budget = 10;
  return (size_t)fmax(MS_FEWEST_DEFAULT_ROUNDS,
                      fmin(MS_MOST_DEFAULT_ROUNDS, budget / seconds_per_round));
}

// A run is compared only with the baseline's run of the same round, so slow drift cancels out.
// A failed allocation shows in the arena.
static finding examine(const ms_overhead *overhead, size_t index, ms_arena *arena) {
  const ms_overhead_row *row = &overhead->rows[index];
  const double *baseline = overhead->rows[0].seconds;
  size_t count = overhead->n_rounds;
  double *values = ms_arena_copy(arena, row->seconds, count * sizeof *values);
  if (!values) return (finding){0};
  finding found = {.seconds = ms_estimate_median(values, count).median};
  for (size_t i = 0; i < count; i++) values[i] = row->seconds[i] / baseline[i];
  found.ratio = ms_estimate_median(values, count);
  found.is_noise = found.ratio.low <= 1 && found.ratio.high >= 1;
  for (size_t i = 0; i < count; i++) values[i] = row->seconds[i] - baseline[i];
  if (row->events)
    found.ns_per_event = 1e9 * ms_estimate_median(values, count).median / (double)row->events;
  return found;
}

static void add_text_row(ms_grid *grid, const ms_overhead *overhead, size_t index) {
  const ms_overhead_row *row = &overhead->rows[index];
  finding found = examine(overhead, index, &grid->arena);
  ms_grid_add_row(grid, MS_PLAIN, ms_text_of(row->label));
  if (found.seconds < 1)
    ms_grid_printf(grid, "%.2f ms", 1e3 * found.seconds);
  else
    ms_grid_printf(grid, "%.3f s", found.seconds);
  if (index == 0) return;
  ms_grid_printf(grid, "%.2f", found.ratio.median);
  // Rounded outwards, so that what is printed holds the interval.
  ms_grid_printf(grid, "%.2f-%.2f", floor(100 * found.ratio.low + 1e-9) / 100,
                 ceil(100 * found.ratio.high - 1e-9) / 100);
  ms_grid_printf(grid, "%s", row->events ? ms_number_of(row->events).digits : "");
  if (found.is_noise)
    ms_grid_printf(grid, "within the noise");
  else if (row->events)
    ms_grid_printf(grid, "%.2f", found.ns_per_event);
}

int ms_overhead_write(FILE *out, const ms_report *report) {
  const ms_overhead *overhead = report->overhead;
  ms_grid grid = {.headings = {"Run", "Median", "Ratio", "Interval", "Events", "ns per event"}};
  double confidence = examine(overhead, 0, &grid.arena).ratio.confidence;
  ms_write_headline(out, report, "%zu rounds, with %.0f%% confidence in each interval%s",
                    overhead->n_rounds, floor(100 * confidence + 1e-9),
                    confidence < 0.95 ? "; 95% takes 6 rounds" : "");
  for (size_t i = 0; i < overhead->n_rows; i++) add_text_row(&grid, overhead, i);
  return ms_grid_finish(&grid, out, report);
}

static void add_json_row(ms_document *doc, json_object *item, const ms_overhead *overhead,
                         size_t index, ms_arena *arena) {
  const ms_overhead_row *row = &overhead->rows[index];
  finding found = examine(overhead, index, arena);
  ms_json_set_text(doc, item, "name", ms_text_of(row->name));
  ms_json_set_real(doc, item, "median_seconds", found.seconds);
  if (index > 0) {
    ms_json_set_real(doc, item, "ratio", found.ratio.median);
    ms_json_set_real(doc, item, "ratio_low", found.ratio.low);
    ms_json_set_real(doc, item, "ratio_high", found.ratio.high);
    ms_json_set_flag(doc, item, "within_noise", found.is_noise);
  }
  if (row->events) {
    ms_json_set_count(doc, item, "events", row->events);
    ms_json_set_real(doc, item, "ns_per_event", found.ns_per_event);
  }
  json_object *list = ms_json_list(doc, item, "seconds");
  for (size_t i = 0; i < overhead->n_rounds; i++) ms_json_append_real(doc, list, row->seconds[i]);
}

void ms_overhead_add_json(ms_document *doc, const ms_overhead *overhead) {
  ms_arena arena = {0};
  ms_json_set_count(doc, doc->root, "rounds", overhead->n_rounds);
  ms_json_set_real(doc, doc->root, "confidence", examine(overhead, 0, &arena).ratio.confidence);
  json_object *list = ms_json_list(doc, doc->root, "runs");
  for (size_t i = 0; i < overhead->n_rows; i++)
    add_json_row(doc, ms_json_append(doc, list), overhead, i, &arena);
  doc->failed |= arena.failed;
  ms_arena_free(&arena);
}
