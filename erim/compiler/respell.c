// SPDX-License-Identifier: MIT
#include "respell.h"

#include "../tools/rules.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Enough to see which registers are dead.
enum { LOOK_AHEAD = 32 };

static size_t decode_all(const uint8_t *bytes, size_t size,
                         struct instruction all[LOOK_AHEAD]) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  size_t count = 0;
  for (size_t at = 0; count < LOOK_AHEAD && at < size;
       at = end_of(&all[count++])) {
    all[count].address = at;
    all[count].bytes = bytes + at;
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, bytes + at, size - at,
                                             &all[count].form,
                                             all[count].operands)))
      break;
  }
  return count;
}

static bool is_relative(const struct instruction *one) {
  return one->form.attributes & ZYDIS_ATTRIB_IS_RELATIVE;
}

static const char *operands_in(const char *line) {
  line += strspn(line, " \t");
  if (!strncmp(line, "lock", 4))
    line += 4 + strspn(line + 4, " \t");
  return line + strcspn(line, " \t");
}

// The x of "x(%rip)", unless the linker has to see the instruction around it.
static char *target_in(const char *line) {
  const char *first = operands_in(line), *end = strstr(first, "(%rip)");
  const char *start = end;
  while (start && start > first && !strchr(",*", start[-1]))
    start--;
  return start == end || strpbrk(line, "@\"") ? NULL
                                              : strndup(start, end - start);
}

// A label's value could change as code moves, so it must not become bytes.
static bool has_only_numbers(const char *line, const char *target) {
  const char *at = operands_in(line);
  while (*at && *at != '#') {
    char *after = (char *)at + 1;
    if (target && !strncmp(at, target, strlen(target)))
      after = (char *)at + strlen(target);
    else if (*at == '%')
      after += strspn(after, "abcdefghijklmnopqrstuvwxyz0123456789");
    else if (isdigit(*at))
      strtoull(at, &after, 0);
    else if (!strchr(" \t$,()*:+-", *at))
      return false;
    at = after;
  }
  return true;
}

// The assembler works out the distance to `target` anew.
static void print_code(FILE *out, const struct code *code, const char *target) {
  struct instruction all[LOOK_AHEAD];
  size_t count = decode_all(code->bytes, code->size, all);
  for (const struct instruction *one = all; one < all + count; one++)
    for (int i = 0; i < one->form.length; i++)
      if (target && is_relative(one) && i == one->form.raw.disp.offset) {
        fprintf(out, ".long (%s) - . - %d; ", target, one->form.length - i);
        i += sizeof(int32_t) - 1;
      } else {
        fprintf(out, ".byte %d; ", one->bytes[i]);
      }
}

static bool print_equivalent(FILE *out, const struct function *function,
                             const char *target) {
  struct code code = {0};
  unsigned rules = emit_equivalent(&code, function, function->first);
  // What stands for a call ends in a jump, and expects to have been called.
  bool is_call = function->first->form.mnemonic == ZYDIS_MNEMONIC_CALL;
  if (rules & RULE(1))
    fprintf(out, ".p2align 12,,%zu; ", code.size);
  if (is_call)
    fputs("call 9090901f; jmp 9090902f; 9090901: ", out);
  print_code(out, &code, target);
  fputs(is_call ? "9090902: nop" : "nop", out);
  free(code.bytes);
  return rules;
}

static bool print_line(FILE *out, const char *line, const struct object *object,
                       struct place start, size_t into) {
  const Elf64_Shdr *section = &object->sections[start.section];
  struct instruction all[LOOK_AHEAD], *one = all;
  size_t count = decode_all(object->bytes + section->sh_offset + start.offset,
                            section->sh_size - start.offset, all);
  if (!count || into >= one->form.length)
    return false;
  int code_length = strcspn(line, "#");
  if (into + 3 > one->form.length)
    return fprintf(out, "%.*s; nop", code_length, line);

  bool has_symbol = is_relocated(object, start, one->form.length);
  size_t distance = is_direct_branch(one) ? one->form.raw.imm[0].offset
                                          : one->form.raw.disp.offset;
  // Rule 5. One of the two NOPs lies between the instruction and its target.
  if (is_relative(one) && !has_symbol && into <= distance &&
      into + 3 > distance)
    return fprintf(out, "nop; %.*s; nop", code_length, line);

  char *target = is_relative(one) ? target_in(line) : NULL;
  bool is_done =
      (target || !(has_symbol || is_relative(one))) &&
      has_only_numbers(line, target) &&
      print_equivalent(out, &(struct function){{0}, all, all + count}, target);
  free(target);
  return is_done;
}

char *respell(const char *line, const struct object *object, struct place start,
              size_t sequence) {
  char *text;
  FILE *out = open_memstream(&text, &(size_t){0});
  bool is_done = print_line(out, line, object, start, sequence - start.offset);
  fclose(out);
  if (!is_done)
    free(text);
  return is_done ? text : NULL;
}
