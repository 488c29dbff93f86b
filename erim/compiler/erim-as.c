// SPDX-License-Identifier: MIT
// Stands in for GNU as, and writes other instructions where the compiler's
// would hold an unsafe sequence. What it leaves, erim-cc finds in the linked
// file.
#include "assembly.h"
#include "respell.h"

#include <err.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define MARK ".Lerim."

// A change can move code, and so make a new sequence of a distance.
enum { ROUNDS = 16 };

static const char *input;

// The second of `options` is free for this function's use.
static int assemble(char **options, const struct assembly *source, bool marks) {
  FILE *text = fdopen(memfd_create("assembly", MFD_CLOEXEC), "w+");
  if (!text)
    err(BAD_INPUT, "cannot make a temporary file");
  if (input && !strpbrk(input, "\"\\\n"))
    fprintf(text, "# 1 \"%s\"\n", input);
  for (size_t i = 0; i < source->count; i++) {
    const struct line *line = &source->lines[i];
    if (marks && line->is_instruction && !line->respelt)
      fprintf(text, ".set " MARK "%zu, .; ", i);
    fprintf(text, "%s\n", line->respelt ?: line->text);
  }
  rewind(text);
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, fileno(text), STDIN_FILENO);
  options[1] = marks ? "--keep-locals" : "--warn";
  pid_t child;
  int status,
      error = posix_spawnp(&child, "as", &streams, NULL, options, environ);
  if (error || waitpid(child, &status, 0) < 0)
    errx(BAD_INPUT, "cannot run as: %s", strerror(error));
  posix_spawn_file_actions_destroy(&streams);
  fclose(text);
  return WIFEXITED(status) ? WEXITSTATUS(status) : BAD_INPUT;
}

static bool has_unsafe(const char *path) {
  struct object object = read_object(path);
  bool has = next_unsafe(&object, &(struct place){0});
  free(object.bytes);
  return has;
}

static bool respell_all(const char *path, struct assembly *source) {
  struct object object = read_object(path);
  bool has_changed = false;
  for (struct place at = {0}; next_unsafe(&object, &at); at.offset++) {
    struct place start = at;
    size_t number = mark_before(&object, MARK, &start);
    struct line *line = number < source->count ? &source->lines[number] : NULL;
    if (line && !line->respelt)
      has_changed |=
          !!(line->respelt = respell(line->text, &object, start, at.offset));
  }
  free(object.bytes);
  return has_changed;
}

int main(int argc, char **argv) {
  const char *output = NULL;
  char **options = calloc(argc + 2, sizeof *options), **end = options + 2;
  options[0] = "as";
  for (int i = 1; i < argc; i++) {
    bool is_value = !strcmp(argv[i - 1], "-o") || !strcmp(argv[i - 1], "-I");
    if (!strcmp(argv[i - 1], "-o"))
      output = argv[i];
    // Compilers name the input last.
    if (i == argc - 1 && !is_value && *argv[i] != '-')
      input = argv[i];
    else
      *end++ = argv[i];
  }
  if (!output) {
    argv[0] = "as";
    execvp("as", argv);
    err(BAD_INPUT, "cannot run as");
  }
  FILE *in = input ? fopen(input, "r") : stdin;
  if (!in)
    err(BAD_INPUT, "%s", input);

  struct assembly source = read_assembly(in);
  int status = assemble(options, &source, false);
  if (status || !has_unsafe(output))
    return status;
  for (int round = 0; round < ROUNDS && !assemble(options, &source, true) &&
                      respell_all(output, &source);)
    round++;
  return assemble(options, &source, false);
}
