#include <sys/param.h>

#include "recording/number.h"
#include "report/amounts.h"
#include "report/grid.h"
#include "report/profile_figures.h"
#include "report/profile_formats.h"

typedef struct page {
  FILE *out;
  const ms_report *report;
  ms_profile_figures figures;
} page;

static ms_number amount_of(const page *p, ms_profile_weight weight) {
  return (p->figures.is_alloc ? ms_size_text : ms_time_text)(weight.amount);
}

static double percent_of(const page *p, ms_profile_weight weight) {
  uint64_t total = p->figures.summary.total.amount;
  return total ? 100 * (double)weight.amount / (double)total : 0;
}

static void write_head(const page *p) {
  const ms_profile_figures *f = &p->figures;
  const Ms__Profile *profile = f->profile;
  ms_profile_weight total = f->summary.total;
  if (f->is_alloc)
    ms_write_headline(p->out, p->report, "%s allocated, in %s object%s", amount_of(p, total).digits,
                      ms_number_of(total.objects).digits, ms_plural(total.objects));
  else
    ms_write_headline(p->out, p->report, "%s of %s time", amount_of(p, total).digits,
                      profile->mode == MS__PROFILE_MODE__MODE_CPU ? "CPU" : "wall-clock");
  char rate[64] = "", asked[64] = "";
  if (f->is_alloc) {
    snprintf(rate, sizeof rate, ", one per %s",
             ms_size_text(total.amount / MAX(total.samples, 1)).digits);
    snprintf(asked, sizeof asked, " (%s asked)", ms_size_text(profile->interval).digits);
  } else {
    snprintf(rate, sizeof rate, ", at %.0f Hz", f->rate);
    snprintf(asked, sizeof asked, " (%u asked)", profile->hz);
  }
  bool has_rate = total.samples > 0, is_asked = f->is_alloc ? profile->interval : profile->hz;
  ms_write_sentence(p->out, p->report, "%s sample%s in %s%s%s", ms_number_of(total.samples).digits,
                    ms_plural(total.samples), ms_time_text(profile->duration).digits,
                    has_rate ? rate : "", has_rate && is_asked ? asked : "");
  static const char *const advice[] = {"", ", or raise --hz", ", or lower --interval"};
  if (total.samples < MS_TRUSTED_SAMPLES)
    ms_write_sentence(p->out, p->report, "Too few samples to trust: run for longer%s.",
                      advice[profile->mode]);
}

static void write_note(const page *p, ms_profile_weight weight, const char *what) {
  if (weight.samples > 0 || weight.amount > 0)
    ms_write_sentence(p->out, p->report, "%s (%.1f%%) %s.", amount_of(p, weight).digits,
                      percent_of(p, weight), what);
}

static void add_weight(ms_grid *grid, const page *p, ms_profile_weight weight) {
  ms_grid_printf(grid, "%s", amount_of(p, weight).digits);
  ms_grid_printf(grid, "%.1f%%", percent_of(p, weight));
}

static ms_text place_of(const page *p, const Ms__ProfileFunction *function, unsigned line,
                        ms_arena *arena) {
  ms_named_source source = {NULL, ms_text_of_bytes(function->source),
                            ms_variant_of(&p->figures.versions, function)};
  return source.name.size > 0 ? ms_name_place(&source, line, arena) : source.name;
}

static int write_functions(const page *p) {
  const ms_profile_summary *summary = &p->figures.summary;
  ms_grid grid = {{"Function", "Self", "Share", "Total", "Share", "Source"},
                  .ends_with_text = true};
  if (p->figures.is_alloc) {
    grid.headings[5] = "Objects";
    grid.headings[6] = "Source";
  }
  for (size_t i = 0; i < MIN(summary->n_functions, p->report->style.top); i++) {
    const ms_profile_row *row = &summary->functions[i];
    ms_grid_add_row(&grid, MS_PLAIN, ms_text_of_bytes(row->function->name));
    add_weight(&grid, p, row->self);
    add_weight(&grid, p, row->total);
    if (p->figures.is_alloc) ms_grid_printf(&grid, "%s", ms_number_of(row->self.objects).digits);
    ms_grid_add(&grid, place_of(p, row->function, row->function->line, &grid.arena));
  }
  ms_grid_add_rest(&grid, summary->n_functions, p->report->style.top);
  return ms_grid_finish(&grid, p->out, p->report);
}

static int write_lines(const page *p) {
  ms_profile_parts lines = p->figures.lines;
  ms_grid grid = {{"Line", p->figures.is_alloc ? "Bytes" : "Time", "Share", "Function"},
                  .ends_with_text = true};
  for (size_t i = 0; i < MIN(lines.count, p->report->style.top); i++) {
    const ms_profile_part *part = &lines.items[i];
    ms_grid_add_row(&grid, MS_PLAIN, place_of(p, part->function, part->line, &grid.arena));
    add_weight(&grid, p, part->weight);
    ms_grid_add(&grid, ms_text_of_bytes(part->function->name));
  }
  ms_grid_add_rest(&grid, lines.count, p->report->style.top);
  return ms_grid_finish(&grid, p->out, p->report);
}

static int write_labels(const page *p) {
  ms_profile_parts labels = p->figures.labels;
  ms_grid grid = {.headings = {"Label", p->figures.is_alloc ? "Bytes" : "Time", "Share"}};
  for (size_t i = 0; i < MIN(labels.count, p->report->style.top); i++) {
    const Ms__Label *label = labels.items[i].label;
    ms_grid_add_row(&grid, MS_PLAIN,
                    ms_text_join(ms_text_of_bytes(label->key), "=", ms_text_of_bytes(label->value),
                                 &grid.arena));
    add_weight(&grid, p, labels.items[i].weight);
  }
  ms_grid_add_rest(&grid, labels.count, p->report->style.top);
  return ms_grid_finish(&grid, p->out, p->report);
}

static int write_profile(const page *p) {
  const ms_profile_figures *f = &p->figures;
  write_head(p);
  write_note(p, f->dropped, "was dropped: its stacks came past the memory limit");
  write_note(p, f->unplaced, "is unplaced: its threads were still inside a C function");
  write_note(p, f->frameless, "had no frame: Lua had been entered, but ran no function");
  write_note(p, f->cut, "is in deep stacks whose middle was cut");
  return write_functions(p) ?: write_lines(p) ?: write_labels(p);
}

int ms_profiles_write(FILE *out, const ms_report *report) {
  int error = 0;
  size_t index = 0, n_written = 0;
  for (const Ms__Profile *profile; !error && (profile = ms_next_profile(report, &index));) {
    if (n_written++ > 0) fputc('\n', out);
    page p = {.out = out, .report = report};
    error = ms_figure_profile(&p.figures, report->recording, profile) ?: write_profile(&p);
    ms_arena_free(&p.figures.arena);
  }
  return error;
}
