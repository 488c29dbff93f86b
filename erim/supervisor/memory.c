// SPDX-License-Identifier: MIT
#include "memory.h"

#include "../src/maps.h"
#include "../tools/elf_file.h"
#include "tracee.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool add_mapping(struct memory *memory, char *text) {
  struct maps_line line;
  if (!parse_maps_line(text, &line))
    return false;
  if (is_vsyscall_page(&line))
    return true;
  struct mapping new = {
      .span = {line.start, line.end},
      .rights = line.rights,
      .is_shared = line.is_shared,
      .offset = line.offset,
      .inode = line.inode,
      .name = strcpy(resized(NULL, strlen(line.name) + 1), line.name)};
  memory->mappings =
      resized(memory->mappings, (memory->count + 1) * sizeof new);
  memory->mappings[memory->count++] = new;
  return true;
}

int open_memory(struct task *task, struct memory *memory) {
  stop_others(task);
  *memory = (struct memory){task, open_file_of(task, "mem", O_RDWR), NULL, 0};
  FILE *maps = memory->descriptor < 0
                   ? NULL
                   : fdopen(open_file_of(task, "maps", O_RDONLY), "r");
  if (!maps) {
    tell(task, "cannot open its memory: %m");
    return -EPERM;
  }
  char *line = NULL;
  bool is_whole = true;
  for (size_t room = 0; is_whole && getline(&line, &room, maps) > 0;)
    is_whole = add_mapping(memory, line);
  is_whole &= feof(maps) && memory->count;
  free(line);
  fclose(maps);
  return is_whole ? 0 : -EIO;
}

void close_memory(struct memory *memory) {
  FOR_EACH_MAPPING(each, memory) { free(each->name); }
  free(memory->mappings);
  if (memory->descriptor >= 0)
    close(memory->descriptor);
}

const struct mapping *mapping_at(const struct memory *memory,
                                 uintptr_t address) {
  FOR_EACH_MAPPING(each, memory) {
    if (each->span.start <= address && address < each->span.end)
      return each;
  }
  return NULL;
}

bool has_code(const struct memory *memory, struct span span) {
  FOR_EACH_MAPPING(each, memory) {
    if (each->rights & PROT_EXEC && overlap(each->span, span))
      return true;
  }
  return false;
}

uint8_t *copy_of(const struct memory *memory, struct span span) {
  uint8_t *bytes = calloc(size_of(span), 1);
  for (size_t done = 0; bytes && done < size_of(span);) {
    ssize_t got = pread(memory->descriptor, bytes + done, size_of(span) - done,
                        span.start + done);
    done += got > 0 ? got : PAGE;
  }
  return bytes;
}

int replace(const struct memory *memory, struct span span, const uint8_t *bytes,
            int rights) {
  static const uint8_t ZEROS[PAGE];
  long result = INJECT(memory->task, SYS_mmap, span.start, size_of(span),
                       rights, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  if (result < 0)
    return result;
  for (uintptr_t at = span.start; at < span.end; at += PAGE, bytes += PAGE)
    if (memcmp(bytes, ZEROS, PAGE) &&
        pwrite(memory->descriptor, bytes, PAGE, at) != PAGE) {
      terminate(memory->task, "its code cannot be written through /proc");
      return -EIO;
    }
  return 0;
}
