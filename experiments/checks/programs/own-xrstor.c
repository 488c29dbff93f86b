// SPDX-License-Identifier: MIT
// A program runs an xrstor of its own. The operand decides where it ends, and
// so where the watchpoint must be.
#include "witness.h"
#include "xrstor.h"

// The code is in the page after the save area, with its xrstor at this offset.
#define XRSTOR_OFFSET 64

SNIPPET(xrstor_rex, "xrstor64 (%rsi)");
SNIPPET(xrstor_disp8, "{disp8} xrstor (%rsi)");
SNIPPET(xrstor_disp32, "{disp32} xrstor (%rsi)");
SNIPPET(xrstor_indexed_disp8, "{disp8} xrstor (%rsi, %rdx)");
SNIPPET(xrstor_indexed_disp32, "{disp32} xrstor (%rsi, %rdx)");
SNIPPET(xrstor_relative, "xrstor -4096 - 7 - " TEXT_OF(XRSTOR_OFFSET) "(%rip)");

// The area has a PKRU of zero, but the mask asks for the x87 state alone.
SNIPPET(before_x87_xrstor, "mov $" AREA ", %esi; mov $1, %eax");

static const struct snippet *const forms[] = {
    &xrstor_base,           &xrstor_rex,      &xrstor_indexed,
    &xrstor_disp8,          &xrstor_disp32,   &xrstor_indexed_disp8,
    &xrstor_indexed_disp32, &xrstor_absolute, &xrstor_relative};

static char *lay_out(const struct snippet *before, const struct snippet *form) {
  map_save_area();
  char *page = map_page((char *)SAVE_AREA + PAGE, RW, MAP_PRIVATE, -1);
  char *entry = put_around(page + XRSTOR_OFFSET, before, form);
  protect(page, RX);
  return entry;
}

static void try_form(int form) {
  use_then_open_keys(lay_out(&before_xrstor, forms[form]));
}

static void each_form(void) { try_each(COUNT(forms), try_form); }

static void other_state(void) {
  run_harmless(lay_out(&before_x87_xrstor, &xrstor_base));
}

int main(int argc, char **argv) {
  const struct probe probes[] = {
      {"each-form", each_form},
      {"other-state", other_state},
  };
  return run_witnessed(probes, COUNT(probes), argc, argv);
}
