// SPDX-License-Identifier: MIT
// Instructions that overlap the sequence give way to a jump to new code, which
// does their work and jumps back. No other instruction moves.
#include "patch.h"

#include "references.h"
#include "rules.h"

#include <stdlib.h>
#include <string.h>

enum { JUMP_SIZE = 5, LONGEST = 4 * ZYDIS_MAX_INSTRUCTION_LENGTH };
enum { CALL = 0xe8, JUMP = 0xe9, NOP = 0x90, TRAP = 0xcc };
// Each further place for the new code gives the jumps other displacements.
enum { PLACES = 40, STEP = 0x11 };

struct job {
  struct elf_file *file;
  struct function function;
  struct code *added;
  unsigned rules;
};

// Writes the bytes, unless a sequence would then overlap them.
static bool overwrite(struct job *job, uint64_t address, const uint8_t *bytes,
                      size_t size) {
  uint8_t old[LONGEST], *place = bytes_at(job->file, address, size);
  size_t offset = place - job->file->bytes;
  size_t from = offset < 2 ? 0 : offset - 2, to = offset + size + 2;
  to = to < job->file->size ? to : job->file->size;
  const Elf64_Ehdr *header = job->file->header;
  if (offset < sizeof *header ||
      (offset + size > header->e_phoff &&
       offset < header->e_phoff + header->e_phnum * sizeof(Elf64_Phdr)))
    return false;
  memcpy(old, place, size);
  memcpy(place, bytes, size);
  if (erim_find(job->file->bytes, to, from) == to)
    return true;
  memcpy(place, old, size);
  return false;
}

// "add %ebp, %edi" is 01 ef, but also 03 fd.
static bool turn_round(struct job *job, const struct instruction *one) {
  if (one->form.length != 2 || one->bytes[0] != 0x01 || one->bytes[1] != 0xef)
    return false;
  job->rules = 0;
  return overwrite(job, one->address, (uint8_t[]){0x03, 0xfd}, 2);
}

static bool is_call(const struct instruction *one) {
  return one->form.mnemonic == ZYDIS_MNEMONIC_CALL;
}

// Nothing may lead between them, and only the last may branch.
static bool may_move(const struct job *job, const struct instruction *first,
                     const struct instruction *last) {
  for (const struct instruction *each = first; each <= last; each++)
    if (each->form.mnemonic == ZYDIS_MNEMONIC_ENDBR64 ||
        each->form.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR ||
        (each < last && (is_branch(each) || is_call(each + 1))))
      return false;
  return !is_entered(first->address + 1, end_of(last) - first->address - 1) &&
         (first == last || !has_unknown_entries(job->function.range));
}

static bool emit_stand_in(struct job *job, const struct instruction *first,
                          const struct instruction *last) {
  job->rules = 0;
  for (const struct instruction *each = first; each <= last; each++) {
    unsigned rules = emit_equivalent(job->added, &job->function, each);
    if (!rules)
      return false;
    job->rules |= rules;
    emit_bytes(job->added, (uint8_t[]){NOP}, 1);
  }
  size_t end = job->added->size;
  EMIT(job->added, JMP, imm(end_of(last)));
  emit_bytes(job->added, (uint8_t[]){TRAP}, 1);
  return is_clean(job->added, end);
}

// A call stays a call, and keeps its return address for the unwinder.
static bool lead_to(struct job *job, const struct instruction *first,
                    size_t size, uint64_t stand_in) {
  uint8_t bytes[LONGEST];
  size_t at = is_call(first) ? size - JUMP_SIZE : 0;
  int64_t distance = stand_in - (first->address + at + JUMP_SIZE);
  // Traps, so that no later patch takes in the place that this one returns to.
  memset(bytes, is_call(first) ? NOP : TRAP, size);
  bytes[at] = is_call(first) ? CALL : JUMP;
  memcpy(bytes + at + 1, &distance, sizeof(int32_t));
  return distance == (int32_t)distance &&
         overwrite(job, first->address, bytes, size);
}

static bool move_out(struct job *job, const struct instruction *first,
                     const struct instruction *last) {
  size_t size = end_of(last) - first->address, start = job->added->size;
  if (size < JUMP_SIZE || size > LONGEST || !may_move(job, first, last))
    return false;
  for (size_t place = 0; place < PLACES; place++) {
    for (size_t gap = place * place * place * STEP / 8; gap; gap--)
      emit_bytes(job->added, (uint8_t[]){TRAP}, 1);
    uint64_t stand_in = here(job->added);
    if (emit_stand_in(job, first, last) && lead_to(job, first, size, stand_in))
      return true;
    job->added->size = start;
    job->added->is_broken = false;
  }
  return false;
}

static bool overlaps(const struct instruction *one, uint64_t sequence) {
  return one->address < sequence + 3 && end_of(one) > sequence;
}

// The fewer instructions move, the less can lead between them.
static bool patch(struct job *job, uint64_t sequence) {
  const struct instruction *end = job->function.end;
  for (int count = 0; count <= JUMP_SIZE; count++)
    for (const struct instruction *one = job->function.first; one < end;
         one++) {
      if (!overlaps(one, sequence))
        continue;
      if (!count && turn_round(job, one))
        return true;
      for (int before = 0; before < count; before++)
        if (before <= one - job->function.first &&
            count - before <= end - one &&
            move_out(job, one - before, one - before + count - 1))
          return true;
    }
  return false;
}

const char *remove_sequence(struct elf_file *file, struct site site,
                            struct code *added, unsigned *rules) {
  *rules = 0;
  if (site.kind == ERIM_CHANGEABLE)
    return "only the linker can mend that";
  // It may have gone with an earlier one, unless it straddles two segments.
  const uint8_t *bytes = bytes_at(file, site.address, 3);
  if (bytes && erim_find(bytes, 3, 0))
    return NULL;
  if (text_relocations(file))
    return "the loader writes to this code";

  struct job job = {.file = file, .added = added};
  const char *problem = function_around(file, site.address, &job.function);
  if (!problem && holds_data(job.function.range))
    problem = "some of its function is read as data";
  if (!problem && !patch(&job, site.address))
    problem = "no rule fits, or no jump can safely take its place";
  free(job.function.first);
  *rules = job.rules;
  return problem;
}
