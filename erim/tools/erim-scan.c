// SPDX-License-Identifier: MIT
// Lists the unsafe wrpkru and xrstor in ELF files, or in a running process.
#include "elf_file.h"

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

static const char USAGE[] = "usage: erim-scan [--all] FILE...\n"
                            "       erim-scan [--all] --pid PID\n";
static bool lists_all;

static int scan_file(const char *path) {
  struct elf_file file;
  const char *problem = load_elf(path, &file);
  int status = problem ? BAD_INPUT : CLEAN;
  size_t count = 0;
  struct site *sites = problem ? NULL : find_sites(&file, &count);
  if (problem)
    warnx("%s: %s", path, problem);
  for (size_t i = 0; i < count; i++) {
    if (sites[i].kind >= ERIM_BARE_WRPKRU)
      status = UNSAFE;
    if (sites[i].kind >= ERIM_BARE_WRPKRU || lists_all)
      print_site(path, sites[i], NULL);
  }
  free(sites);
  free(file.bytes);
  return status;
}

static void print_finding(const struct erim_finding *found, void *unused) {
  (void)unused;
  if (found->kind >= ERIM_BARE_WRPKRU || lists_all)
    printf("%s: address 0x%lx: %s\n", *found->mapping ? found->mapping : "-",
           found->address, erim_describe(found->kind));
}

static int scan_process(const char *number) {
  char *end;
  long process = strtol(number, &end, 10);
  if (*end || process <= 0 || process != (pid_t)process)
    errx(BAD_INPUT, "'%s' is not a process's number", number);
  long unsafe = erim_inspect(process, print_finding, NULL);
  if (unsafe < 0)
    errx(BAD_INPUT, "%s", erim_error());
  return unsafe ? UNSAFE : CLEAN;
}

int main(int argc, char **argv) {
  const struct option options[] = {{"all", no_argument, NULL, 'a'},
                                   {"help", no_argument, NULL, 'h'},
                                   {"pid", required_argument, NULL, 'p'},
                                   {0}};
  const char *process = NULL;
  int option, worst = CLEAN;
  while ((option = getopt_long(argc, argv, "", options, NULL)) != -1) {
    if (option == 'a')
      lists_all = true;
    else if (option == 'p')
      process = optarg;
    else
      break;
  }
  if (option != -1 || !process == (optind == argc)) {
    fputs(USAGE, option == 'h' ? stdout : stderr);
    return option == 'h' ? CLEAN : BAD_INPUT;
  }
  if (process)
    return scan_process(process);
  for (; optind < argc; optind++) {
    int status = scan_file(argv[optind]);
    worst = status > worst ? status : worst;
  }
  return worst;
}
