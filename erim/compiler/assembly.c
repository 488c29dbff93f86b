// SPDX-License-Identifier: MIT
#include "assembly.h"

#include "../tools/elf_file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"

struct reader {
  // The macros' names, each between two spaces.
  char *macros;
  int open_blocks;
  bool follows_prefix;
};

static bool is_among(const char *word, size_t size, const char *list) {
  for (; size && *list; list++)
    if (*list == ' ' && !strncasecmp(list + 1, word, size) &&
        list[size + 1] == ' ')
      return true;
  return false;
}

static void note_directives(struct reader *reader, const char *text) {
  for (; (text = strchr(text, '.')); text++) {
    size_t size = strcspn(text, BLANKS ";");
    reader->open_blocks += is_among(text, size, " .macro .rept .irp .irpc ") -
                           is_among(text, size, " .endm .endr ");
    const char *name = text + size + strspn(text + size, BLANKS);
    if (is_among(text, size, " .macro ") &&
        asprintf(&reader->macros, "%s%.*s ", reader->macros,
                 (int)strcspn(name, BLANKS ",;"), name) < 0)
      abort();
  }
}

static bool is_instruction(struct reader *reader, const char *text) {
  static const char PREFIXES[] = " lock rep repe repz repne repnz rex64 data16 "
                                 "addr32 notrack bnd cs ds es fs gs ss ";
  const char *word = text + strspn(text, BLANKS);
  size_t size = strcspn(word, BLANKS ";#:");
  const char *rest = word + size + strspn(word + size, BLANKS ";");
  if (!*word || *word == '#')
    return false;
  note_directives(reader, word);
  bool follows_prefix = reader->follows_prefix;
  reader->follows_prefix =
      (is_among(word, size, PREFIXES) && (!*rest || *rest == '#')) ||
      is_among(word, size, " .byte ");
  char stop = word[strcspn(word, ";#=")];
  return islower(*word) && word[size] != ':' && (!stop || stop == '#') &&
         !follows_prefix && !reader->follows_prefix && !reader->open_blocks &&
         !is_among(word, size, reader->macros);
}

struct assembly read_assembly(FILE *in) {
  struct assembly all = {0};
  struct reader reader = {.macros = " "};
  size_t room = 0;
  for (char *text = NULL; getline(&text, &(size_t){0}, in) > 0; text = NULL) {
    text[strcspn(text, "\n")] = 0;
    if (all.count == room)
      all.lines = resized(all.lines, (room = 2 * room + 1) * sizeof *all.lines);
    all.lines[all.count++] =
        (struct line){text, is_instruction(&reader, text), NULL};
  }
  return all;
}
