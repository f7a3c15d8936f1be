#include "recording/showing.h"

#include <locale.h>
#include <pthread.h>
#include <string.h>
#include <sys/param.h>
#include <wchar.h>

enum { INVALID = -1, TAB_WIDTH = 4, ESCAPE_WIDTH = 4 };

// One character, or one byte that is no part of any.
typedef struct glyph {
  size_t size, width;
  const char *stand_in;
  bool escaped;
} glyph;

// The first code point of `text`, which is not empty, or INVALID with a size of 1.
static inline int32_t decode(ms_text text, size_t *size) {
  static const int32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
  const uint8_t *bytes = (const uint8_t *)text.data;
  *size = 1;
  if (bytes[0] < 0x80) return bytes[0];
  size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
  if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || length > text.size) return INVALID;
  int32_t point = bytes[0] & (0x7F >> length);
  for (size_t i = 1; i < length; i++) {
    if ((bytes[i] & 0xC0) != 0x80) return INVALID;
    point = point << 6 | (bytes[i] & 0x3F);
  }
  bool is_surrogate = point >= 0xD800 && point <= 0xDFFF;
  if (point < smallest[length] || point > 0x10FFFF || is_surrogate) return INVALID;
  *size = length;
  return point;
}

static locale_t utf8_locale;

static void load_utf8_locale(void) {
  utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

// wcwidth, whatever locale the host has chosen.
static int columns_of(int32_t point) {
  if (point < 0x80) return point >= ' ' && point < 0x7F ? 1 : -1;
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load_utf8_locale);
  locale_t previous = uselocale(utf8_locale);
  int columns = wcwidth(point);
  uselocale(previous);
  return columns;
}

static bool changes_direction(int32_t point) {
  return point == 0x061C || point == 0x200E || point == 0x200F ||
         (point >= 0x202A && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
}

static glyph first_glyph(ms_text text) {
  size_t size;
  int32_t point = decode(text, &size);
  if (point == '\t') return (glyph){size, TAB_WIDTH, .stand_in = "    "};
  if (point == '\n') return (glyph){size, 2, .stand_in = "\\n"};
  int columns = changes_direction(point) ? -1 : columns_of(point);
  if (columns < 0) return (glyph){1, ESCAPE_WIDTH, .escaped = true};
  return (glyph){size, columns, .escaped = false};
}

// The same, but takes a run of printable ASCII, up to `columns` of it, as one.
static glyph first_glyphs(ms_text text, size_t columns) {
  size_t size = 0, most = MIN(text.size, columns);
  while (size < most && text.data[size] >= ' ' && text.data[size] < 0x7F) size++;
  return size > 0 ? (glyph){size, size, .escaped = false} : first_glyph(text);
}

static void write_escape(FILE *out, char byte) {
  fprintf(out, "\\x%02X", (uint8_t)byte);
}

size_t ms_text_valid_size(ms_text text) {
  size_t valid = 0;
  for (size_t size; valid < text.size; valid += size)
    if (decode(ms_text_after(text, valid), &size) == INVALID) break;
  return valid;
}

void ms_text_write_utf8(FILE *out, ms_text text) {
  for (;;) {
    size_t valid = ms_text_valid_size(text);
    fwrite(text.data, 1, valid, out);
    if (valid == text.size) return;
    write_escape(out, text.data[valid]);
    text = ms_text_after(text, valid + 1);
  }
}

void ms_text_show(FILE *out, ms_text text) {
  while (text.size > 0) {
    glyph next = first_glyphs(text, SIZE_MAX);
    if (next.escaped)
      write_escape(out, *text.data);
    else if (next.stand_in)
      fputs(next.stand_in, out);
    else
      fwrite(text.data, 1, next.size, out);
    text = ms_text_after(text, next.size);
  }
}

size_t ms_text_width(ms_text text, size_t limit) {
  size_t width = 0;
  while (text.size > 0 && width < limit) {
    glyph next = first_glyphs(text, limit - width);
    width += next.width;
    text = ms_text_after(text, next.size);
  }
  return MIN(width, limit);
}

ms_text ms_text_head(ms_text text, size_t columns) {
  size_t size = 0;
  while (size < text.size) {
    glyph next = first_glyphs(ms_text_after(text, size), columns);
    if (next.width > columns) break;
    columns -= next.width;
    size += next.size;
  }
  return (ms_text){text.data, size};
}

ms_text ms_text_tail(ms_text text, size_t columns) {
  for (size_t width = ms_text_width(text, SIZE_MAX); width > columns;) {
    glyph next = first_glyph(text);
    width -= next.width;
    text = ms_text_after(text, next.size);
  }
  return text;
}

void ms_text_show_wrapped(FILE *out, ms_text text, size_t indent, size_t width) {
  size_t columns = MAX(width, indent + ESCAPE_WIDTH) - indent; // Room for any one glyph.
  for (;;) {
    ms_text line = ms_text_head(text, columns);
    size_t half = line.size / 2;
    const char *space =
        line.size < text.size ? memrchr(line.data + half, ' ', line.size - half) : NULL;
    if (space) line.size = space - line.data;
    ms_text_show(out, line);
    text = ms_text_after(text, line.size + (space != NULL));
    if (text.size == 0) return;
    fprintf(out, "\n%*s", (int)indent, "");
  }
}
