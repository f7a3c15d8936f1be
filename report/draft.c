#include "report/draft.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "recording/showing.h"

enum { MIN_WRAPPED_WIDTH = 16 };

bool ms_draft_open(ms_draft *draft, FILE *out, const ms_report *report) {
  *draft = (ms_draft){.out = out, .report = report};
  draft->line = open_memstream(&draft->text, &draft->size);
  return draft->line != NULL;
}

bool ms_draft_close(ms_draft *draft) {
  bool is_whole = !ferror(draft->line);
  fclose(draft->line);
  free(draft->text);
  return is_whole;
}

void ms_draft_add(ms_draft *draft, ms_text text) {
  fwrite(text.data, 1, text.size, draft->line);
}

void ms_draft_add_place(ms_draft *draft, const ms_named_source *source, unsigned line) {
  char suffix[MS_PLACE_SUFFIX_SIZE];
  ms_place_suffix(suffix, source->variant, line);
  ms_draft_add(draft, source->name);
  fputs(suffix, draft->line);
}

void ms_draft_show(ms_draft *draft, ms_look look, size_t margin) {
  fflush(draft->line);
  ms_text text = {draft->text, draft->size};
  size_t width = ms_wrapping_width(draft->report);
  while (text.size > 0 && text.data[text.size - 1] == ' ') text.size--;
  if (margin > text.size || margin + MIN_WRAPPED_WIDTH > width) margin = 0;
  if (look != MS_PLAIN) fputs(ms_look_code(draft->report->style, look), draft->out);
  fwrite(text.data, 1, margin, draft->out);
  ms_text_show_wrapped(draft->out, ms_text_after(text, margin), margin, width);
  if (look != MS_PLAIN) fputs(ms_look_code(draft->report->style, MS_PLAIN), draft->out);
  fputc('\n', draft->out);
  fseek(draft->line, 0, SEEK_SET);
}

int ms_column_width(uint64_t largest, const char *heading) {
  int digits = snprintf(NULL, 0, "%llu", (unsigned long long)largest);
  return MAX(digits, (int)strlen(heading));
}
