// What the writers of the page's data share.
#ifndef MS_REPORT_HTML_PAGE_H
#define MS_REPORT_HTML_PAGE_H

#include "recording/coverage.h"
#include "recording/map.h"
#include "report/bytecode.h"
#include "report/document.h"
#include "report/format.h"

// The page parses `index` as it opens, and each source's own part only when that is shown.
typedef struct ms_page {
  FILE *out;
  ms_document index;
  json_object *files; // The index's list of sources,
  size_t n_files;
  ms_map file_numbers; // and by a Source's address, its place there plus 1.
  ms_disassembler disassembler;
  ms_arena arena;
} ms_page;

// Writes a document into the page, and frees it. The functions here return 0, ENOMEM or EBADMSG.
int ms_page_embed(ms_page *page, const char *id, ms_document *doc);

// Does nothing if the page has the source already. `hits` may be NULL.
int ms_page_add_source(ms_page *page, const Ms__Recording *recording, const ms_named_source *source,
                       const ms_coverage *hits);

// These come after the sources, to which they refer.
int ms_page_add_profiles(ms_page *page, const ms_report *report);
int ms_page_add_timelines(ms_page *page, const ms_report *report);

// Sets "file" in a part of the index, if the page has the source.
void ms_page_set_file(ms_page *page, json_object *parent, const Ms__Source *source);

#endif
