// Sets the path of modprobe to /modprobe-1, /modprobe-2, and so on.
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
  if (argc != 2)
    errx(2, "usage: set-path COUNT");
  int sysctl = open("/proc/sys/kernel/modprobe", O_WRONLY);
  for (long i = 1, count = atol(argv[1]); i <= count; i++) {
    char path[32];
    int length = snprintf(path, sizeof(path), "/modprobe-%ld", i);
    if (pwrite(sysctl, path, length, 0) != length)
      err(1, "setting the path");
  }
  return 0;
}
