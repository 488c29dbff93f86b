// SPDX-License-Identifier: MIT
// Scans a process through /proc, which can read execute-only memory too.
#include "error.h"
#include "maps.h"

#include <erim.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A sequence can have this many of its bytes before a seam.
enum { CARRIED = 2 };

struct inspection {
  int memory;
  erim_reporter *report;
  void *context;
  long unsafe;
  // Of the executable mapping before.
  uintptr_t last_end;
};

static void note(struct inspection *state, struct erim_finding finding) {
  state->unsafe += finding.kind >= ERIM_BARE_WRPKRU;
  if (state->report)
    state->report(&finding, state->context);
}

// Returns how much it could read. The pages beyond a file's end cannot be read,
// and cannot run either.
static size_t read_memory(int memory, uint8_t *to, uintptr_t from,
                          size_t size) {
  size_t done = 0;
  for (ssize_t got = 1; done < size && got > 0; done += got > 0 ? got : 0)
    got = pread(memory, to + done, size - done, from + done);
  return done;
}

static int scan(struct inspection *state, uintptr_t start, uintptr_t end,
                const char *name) {
  if (state->last_end == start)
    start -= CARRIED;
  state->last_end = end;
  uint8_t *code = malloc(end - start);
  if (!code)
    return erim_fail("there is no memory for a copy of %s", name);
  size_t size = read_memory(state->memory, code, start, end - start);
  for (size_t at = 0; (at = erim_find(code, size, at)) < size; at++) {
    enum erim_kind kind = erim_judge(code, size, at, start);
    note(state, (struct erim_finding){kind, start + at, name});
  }
  free(code);
  // The file may grow.
  if (start + size < end)
    note(state, (struct erim_finding){ERIM_CHANGEABLE, start + size, name});
  return 0;
}

static int inspect_mapping(struct inspection *state, char *text) {
  struct maps_line line;
  if (!parse_maps_line(text, &line))
    return erim_fail("cannot read the mapping '%s'", text);
  if (!(line.rights & PROT_EXEC) || is_vsyscall_page(&line))
    return 0;
  if (line.rights & PROT_WRITE || line.is_shared)
    note(state, (struct erim_finding){ERIM_CHANGEABLE, line.start, line.name});
  return scan(state, line.start, line.end, line.name);
}

long erim_inspect(pid_t process, erim_reporter *report, void *context) {
  char path[64];
  struct inspection state = {.report = report, .context = context};
  snprintf(path, sizeof path, "/proc/%d/mem", process ?: gettid());
  if ((state.memory = open(path, O_RDONLY | O_CLOEXEC)) < 0)
    return erim_fail("cannot open %s: %m", path);

  strcpy(strrchr(path, '/'), "/maps");
  FILE *maps = fopen(path, "re");
  int result = maps ? 0 : erim_fail("cannot open %s: %m", path);
  char *line = NULL;
  for (size_t room = 0; !result && getline(&line, &room, maps) > 0;)
    result = inspect_mapping(&state, line);
  if (!result && (ferror(maps) || !state.last_end))
    result = erim_fail("%s shows no code; has its first thread ended?", path);
  free(line);
  if (maps)
    fclose(maps);
  close(state.memory);
  return result ?: state.unsafe;
}
