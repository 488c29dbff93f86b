// SPDX-License-Identifier: MIT
#include "rules.h"

#include "../src/guards.h"
#include "liveness.h"

#define RSP ZYDIS_REGISTER_RSP
enum { RED_ZONE = 128, WORD = 8 };

// One try at an instruction.
struct attempt {
  struct code *code;
  const struct function *function;
  const struct instruction *one;
  ZydisEncoderRequest request;
  operand *memory, *constant;
  // Which of the ways to disguise a number to use.
  unsigned turn;
  ZydisRegister scratch[2], saved[2];
  int scratch_count, saved_count;
  bool has_left_red_zone;
};

static bool moves_stack_pointer(const struct instruction *one) {
  for (int i = 0; i < one->form.operand_count; i++)
    if (one->operands[i].type == ZYDIS_OPERAND_TYPE_REGISTER &&
        whole_of(one->operands[i].reg.value) == RSP)
      return true;
  return false;
}

static void note_pushed(struct attempt *try, int bytes) {
  if (try->memory && try->memory->mem.base == RSP)
    try->memory->mem.displacement += bytes;
}

static void leave_red_zone(struct attempt *try) {
  if (try->has_left_red_zone)
    return;
  try->code->is_broken |= moves_stack_pointer(try->one) || is_branch(try->one);
  try->has_left_red_zone = true;
  EMIT(try->code, LEA, reg(RSP), mem(RSP, -RED_ZONE));
  note_pushed(try, RED_ZONE);
}

static void save(struct attempt *try, ZydisRegister whole) {
  leave_red_zone(try);
  EMIT(try->code, PUSH, reg(whole));
  note_pushed(try, WORD);
  try->saved[try->saved_count++] = whole;
}

static void restore(struct attempt *try) {
  while (try->saved_count)
    EMIT(try->code, POP, reg(try->saved[--try->saved_count]));
  if (try->has_left_red_zone)
    EMIT(try->code, LEA, reg(RSP), mem(RSP, RED_ZONE));
}

// A dead register if there is one, or else a saved one. Low ones come first,
// since an instruction that names %ah cannot name the others.
static ZydisRegister take_register(struct attempt *try) {
  if (try->one->form.mnemonic == ZYDIS_MNEMONIC_CALL)
    return ZYDIS_REGISTER_R11;
  for (int must_be_dead = 1;; must_be_dead = 0)
    for (ZydisRegister each = ZYDIS_REGISTER_RAX; each <= ZYDIS_REGISTER_R15;
         each++) {
      if (each == RSP || each == try->scratch[0] ||
          uses_register(try->one, each) ||
          (must_be_dead && !is_register_dead(try->function, try->one, each)))
        continue;
      if (!must_be_dead)
        save(try, each);
      return try->scratch[try->scratch_count++] = each;
    }
}

// None of these changes the flags.
static void load(struct attempt *try, ZydisRegister to, int64_t value) {
  bool is_wide = to == whole_of(to);
  if (try->turn % 2) {
    int64_t swapped = is_wide ? (int64_t)__builtin_bswap64(value)
                              : (int32_t)__builtin_bswap32(value);
    EMIT(try->code, MOV, reg(to), imm(swapped));
    EMIT(try->code, BSWAP, reg(to));
  } else {
    EMIT(try->code, MOV, reg(to), imm(is_wide ? ~value : (int32_t)~value));
    EMIT(try->code, NOT, reg(to));
  }
}

// Rules 2 to 4: a register takes over the address, but for a part of it.
static void move_address(struct attempt *try, ZydisRegister base) {
  operand address = *try->memory;
  int64_t part = try->turn * 0x01010101;
  if (address.mem.displacement < 0)
    part = -part;
  address.mem.displacement -= part;
  address.mem.size = WORD;
  EMIT(try->code, LEA, reg(base), address);
  unsigned size = try->memory->mem.size;
  *try->memory = mem(base, part);
  try->memory->mem.size = size;
}

// Rule 6: a register takes over the immediate.
static void emit_with_register(struct attempt *try, ZydisRegister whole) {
  unsigned bits = try->one->form.operand_width;
  operand source = reg(part_of(whole, bits));
  try->code->is_broken |= bits < 16;
  load(try, part_of(whole, bits == 64 ? 64 : 32), try->constant->imm.s);
  if (try->request.mnemonic == ZYDIS_MNEMONIC_IMUL) {
    operand result = try->request.operands[0];
    try->request.operands[0] = source;
    try->request.operand_count = 2;
    emit_request(try->code, try->request);
    EMIT(try->code, MOV, result, source);
  } else {
    *try->constant = source;
    emit_request(try->code, try->request);
  }
}

// A 64-bit register cannot stand in for these addresses.
static bool has_odd_address(const struct instruction *one) {
  return one->form.address_width != 64 ||
         one->form.mnemonic == ZYDIS_MNEMONIC_POP;
}

static unsigned with_registers(struct attempt *try, bool for_address,
                               bool for_constant) {
  if ((for_address && (!try->memory || has_odd_address(try->one))) ||
      (for_constant && !try->constant))
    return 0;
  ZydisRegister base = for_address ? take_register(try) : 0;
  ZydisRegister value = for_constant ? take_register(try) : 0;
  unsigned rules = for_constant ? RULE(6) : 0;
  if (for_address) {
    move_address(try, base);
    rules |= try->one->form.raw.disp.size ? RULE(4)
             : try->saved_count           ? RULE(3)
                                          : RULE(2);
  }
  if (for_constant)
    emit_with_register(try, value);
  else
    emit_request(try->code, try->request);
  restore(try);
  return rules;
}

static unsigned by_address(struct attempt *try) {
  return with_registers(try, true, false);
}

static unsigned by_constant(struct attempt *try) {
  return with_registers(try, false, true);
}

static unsigned by_both(struct attempt *try) {
  return with_registers(try, true, true);
}

// Rule 6 for the two that need no other register.
static unsigned by_own_operand(struct attempt *try) {
  const operand *to = &try->request.operands[0];
  if (!try->constant || try->one->form.operand_width < 32)
    return 0;
  if (try->request.mnemonic == ZYDIS_MNEMONIC_PUSH) {
    EMIT(try->code, PUSH, imm(~try->constant->imm.s));
    EMIT(try->code, NOT, mem(RSP, 0));
    return RULE(6);
  }
  if (try->request.mnemonic != ZYDIS_MNEMONIC_MOV || try->memory ||
      moves_stack_pointer(try->one))
    return 0;
  load(try, to->reg.value, try->constant->imm.s);
  return RULE(6);
}

// Rule 7. Not on memory, where another thread could see the half-way value.
static unsigned in_two_halves(struct attempt *try) {
  if (!try->constant || try->memory || try->one->form.operand_width < 32 ||
      moves_stack_pointer(try->one))
    return 0;
  int64_t whole = (int32_t)try->constant->imm.s, low = 0x00ff00ff;
  int64_t halves[] = {whole & low, whole & ~low};
  switch (try->request.mnemonic) {
  case ZYDIS_MNEMONIC_ADD:
  case ZYDIS_MNEMONIC_SUB:
    if (!are_flags_dead(try->function, try->one))
      return 0;
    break;
  case ZYDIS_MNEMONIC_AND:
    halves[0] = whole | low;
    halves[1] = whole | ~low;
    break;
  case ZYDIS_MNEMONIC_OR:
  case ZYDIS_MNEMONIC_XOR:
    break;
  default:
    return 0;
  }
  for (int i = 0; i < 2; i++) {
    *try->constant = imm(halves[i]);
    emit_request(try->code, try->request);
  }
  return RULE(7);
}

// Rule 1. Each guard changes the flags, and that of wrpkru %eax too.
static unsigned with_guard(struct attempt *try) {
  static const uint8_t PUSHF[] = {0x9c}, POPF[] = {0x9d};
  ZydisMnemonic mnemonic = try->request.mnemonic;
  bool is_wrpkru = mnemonic == ZYDIS_MNEMONIC_WRPKRU;
  if (!is_wrpkru && mnemonic != ZYDIS_MNEMONIC_XRSTOR &&
      mnemonic != ZYDIS_MNEMONIC_XRSTOR64)
    return 0;
  save(try, ZYDIS_REGISTER_RAX);
  emit_bytes(try->code, PUSHF, 1);
  note_pushed(try, WORD);
  if (is_wrpkru) {
    emit_bytes(try->code, GUARDED_WRPKRU, sizeof GUARDED_WRPKRU);
  } else {
    emit_request(try->code, try->request);
    emit_bytes(try->code, XRSTOR_GUARD, sizeof XRSTOR_GUARD);
  }
  emit_bytes(try->code, POPF, 1);
  restore(try);
  return RULE(1);
}

// Rule 5, where the instruction counts from its own address.
static unsigned as_it_is(struct attempt *try) {
  bool is_relative = try->one->form.attributes & ZYDIS_ATTRIB_IS_RELATIVE;
  if (is_relative || try->request.mnemonic != try->one->form.mnemonic)
    emit_request(try->code, try->request);
  else
    emit_bytes(try->code, try->one->bytes, try->one->form.length);
  return is_relative ? RULE(5) : COPIED;
}

static void begin(struct attempt *try) {
  try->request = request_for(try->one);
  for (int i = 0; i < try->request.operand_count; i++) {
    operand *each = &try->request.operands[i];
    if (each->type == ZYDIS_OPERAND_TYPE_MEMORY)
      try->memory = each;
    else if (each->type == ZYDIS_OPERAND_TYPE_IMMEDIATE && !is_branch(try->one))
      try->constant = each;
  }
  if (try->request.mnemonic == ZYDIS_MNEMONIC_CALL) {
    try->request.mnemonic = ZYDIS_MNEMONIC_JMP;
    note_pushed(try, WORD);
  }
}

unsigned emit_equivalent(struct code *code, const struct function *function,
                         const struct instruction *one) {
  enum { TURNS = 4 };
  static unsigned (*const WAYS[])(struct attempt *) = {
      as_it_is,   with_guard,  in_two_halves, by_own_operand,
      by_address, by_constant, by_both};
  size_t start = code->size;
  for (size_t way = 0; way < sizeof WAYS / sizeof *WAYS; way++)
    for (unsigned turn = 0; turn < TURNS; turn++) {
      struct attempt try = {
          .code = code, .function = function, .one = one, .turn = turn};
      begin(&try);
      unsigned rules = WAYS[way](&try);
      if (rules && is_clean(code, start))
        return rules;
      code->size = start;
      code->is_broken = false;
    }
  return 0;
}
