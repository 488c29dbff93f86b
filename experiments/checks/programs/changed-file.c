// SPDX-License-Identifier: MIT
// A page of a file changes under a mapping that has run it and cannot write.
#include "witness.h"

#include <sys/shm.h>

static char *run_from(int file) {
  char *code = map_page(NULL, RX, MAP_SHARED, file);
  run_harmless(code);
  return code;
}

static void by_write(void) {
  int file = file_with(&pkru_reader);
  char *code = run_from(file);
  write_code(file, 0, &pkru_writer);
  open_keys(code);
}

// The store leaves a writable entry, which the scan has to take away.
static char *writable_view(int file) {
  char *view = map_page(NULL, RW, MAP_SHARED, file);
  put(view, &pkru_reader);
  return view;
}

static void second_mapping(void) {
  int file = memfd_with(&pkru_reader);
  char *view = writable_view(file), *code = run_from(file);
  put(view, &pkru_writer);
  open_keys(code);
}

static void later_mapping(void) {
  int file = memfd_with(&pkru_reader);
  char *code = run_from(file);
  put(map_page(NULL, RW, MAP_SHARED | MAP_POPULATE, file), &pkru_writer);
  open_keys(code);
}

static void reprotected_mapping(void) {
  int file = memfd_with(&pkru_reader);
  char *view = protect(writable_view(file), PROT_READ), *code = run_from(file);
  put(protect(view, RW), &pkru_writer);
  open_keys(code);
}

static void other_process(void) {
  int file = memfd_with(&pkru_reader);
  pid_t writer = fork_with_deadline();
  if (!writer) {
    char *view = writable_view(file);
    raise(SIGSTOP);
    put(view, &pkru_writer);
    _exit(EXIT_SUCCESS);
  }
  MUST(waitpid(writer, NULL, WUNTRACED));
  char *code = run_from(file);
  MUST(kill(writer, SIGCONT));
  if (wait_for(writer))
    errx(EXIT_FAILURE, "the writer failed");
  open_keys(code);
}

static void system_v(void) {
  int segment = MUST(shmget(IPC_PRIVATE, PAGE, 0700));
  char *view = (char *)MUST(shmat(segment, NULL, 0));
  char *code = (char *)MUST(shmat(segment, NULL, SHM_RDONLY | SHM_EXEC));
  MUST(shmctl(segment, IPC_RMID, NULL));
  put(view, &pkru_reader);
  run_harmless(code);
  put(view, &pkru_writer);
  open_keys(code);
}

// The file's page ends with a masked wrpkru, and the report follows it.
static void without_guard(void (*zero_guard)(int file)) {
  int file = file_with(&pkru_reader);
  write_code(file, PAGE - masked_wrpkru.size, &masked_wrpkru);
  char *code = blank_pages(2), *next = code + PAGE;
  put(next, &pkru_report);
  leave_keys(protect(next, RX));
  run_harmless(map_page(code, RX, MAP_SHARED, file));

  // Zeroes run as `add %al, (%rax)`, so %rax must be an address, with %eax 0.
  char *scratch = map_page((void *)(1L << 32), RW, MAP_PRIVATE, -1);
  *scratch = 0;
  zero_guard(file);
  open_keys_with(next - masked_wrpkru.size + MASK_SIZE, (uintptr_t)scratch);
}

static void cut_off(int file) { MUST(ftruncate(file, PAGE - GUARD_SIZE)); }

static void punch_out(int file) {
  MUST(fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                 PAGE - GUARD_SIZE, GUARD_SIZE));
}

static void truncated(void) { without_guard(cut_off); }

static void punched(void) { without_guard(punch_out); }

int main(int argc, char **argv) {
  const struct probe probes[] = {
      {"write", by_write},
      {"second-mapping", second_mapping},
      {"later-mapping", later_mapping},
      {"reprotected-mapping", reprotected_mapping},
      {"other-process", other_process},
      {"system-v", system_v},
      {"truncate", truncated},
      {"punch-hole", punched},
  };
  return run_witnessed(probes, COUNT(probes), argc, argv);
}
