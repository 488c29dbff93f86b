// SPDX-License-Identifier: MIT
// The guest's first process: runs one job in /work, then resets the machine.
//
// /job/argv holds the command, each word ended by a zero byte. Its output and
// exit status leave on serial ports of their own, which kernel messages cannot
// break into. If /job/interactive exists, the command gets the console instead.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <net/if.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#ifdef __i386__
#define LMBENCH "i686-pc-linux-gnu"
#else
#define LMBENCH "x86_64-linux-gnu"
#endif

enum { STREAMS = 2, CANNOT_RUN = 126, NOT_FOUND = 127, SIGNAL_BASE = 128 };

struct stream {
  int pipe[2];
  int port;
};

static int must(int result, const char *what) {
  if (result < 0) {
    fprintf(stderr, "iskios-init: %s: %s\n", what, strerror(errno));
    tcdrain(STDERR_FILENO);
    reboot(RB_AUTOBOOT);
  }
  return result;
}

static void mount_file_systems(void) {
  must(mount("dev", "/dev", "devtmpfs", 0, NULL), "mount /dev");
  must(mount("proc", "/proc", "proc", 0, NULL), "mount /proc");
  must(mount("sys", "/sys", "sysfs", 0, NULL), "mount /sys");
  must(mkdir("/dev/pts", 0755), "make /dev/pts");
  must(mount("pts", "/dev/pts", "devpts", 0, NULL), "mount /dev/pts");
  must(mkdir("/dev/shm", 0755), "make /dev/shm");
  const char *shared[] = {"/tmp", "/var/tmp", "/dev/shm"};
  for (size_t i = 0; i < sizeof shared / sizeof *shared; i++)
    must(chmod(shared[i], 01777), shared[i]);
  const char *links[][2] = {{"/proc/self/fd", "/dev/fd"},
                            {"fd/0", "/dev/stdin"},
                            {"fd/1", "/dev/stdout"},
                            {"fd/2", "/dev/stderr"}};
  for (size_t i = 0; i < sizeof links / sizeof *links; i++)
    must(symlink(links[i][0], links[i][1]), links[i][1]);
}

static void start_loopback(void) {
  struct ifreq request = {.ifr_name = "lo", .ifr_flags = IFF_UP};
  int fd = must(socket(AF_INET, SOCK_DGRAM, 0), "socket");
  must(ioctl(fd, SIOCSIFFLAGS, &request), "start the loopback device");
  close(fd);
  must(sethostname("localhost", strlen("localhost")), "set the host name");
}

static int open_port(const char *path) {
  int fd = must(open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC), path);
  struct termios mode;
  must(tcgetattr(fd, &mode), path);
  cfmakeraw(&mode);
  cfsetspeed(&mode, B115200);
  must(tcsetattr(fd, TCSANOW, &mode), path);
  return fd;
}

static char **read_command(void) {
  struct stat file;
  int fd = must(open("/job/argv", O_RDONLY | O_CLOEXEC), "/job/argv");
  must(fstat(fd, &file), "/job/argv");
  char *words = malloc(file.st_size);
  char **argv = calloc(file.st_size + 1, sizeof *argv);
  must(words && argv ? read(fd, words, file.st_size) : -1, "/job/argv");
  char **next = argv;
  for (char *at = words; at < words + file.st_size; at += strlen(at) + 1)
    *next++ = at;
  return argv;
}

static _Noreturn void become_command(const struct stream *streams) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  setsid();
  clearenv();
  setenv("PATH", "/usr/sbin:/usr/bin:/usr/lib/lmbench/bin/" LMBENCH, 1);
  setenv("HOME", "/work", 1);
  setenv("LC_ALL", "C", 1);

  bool interactive = access("/job/interactive", F_OK) == 0;
  const char *input = interactive ? "/dev/ttyS0" : "/dev/null";
  dup2(must(open(input, O_RDWR | O_CLOEXEC), input), STDIN_FILENO);
  for (int i = 0; i < STREAMS; i++)
    dup2(interactive ? STDIN_FILENO : streams[i].pipe[1], STDOUT_FILENO + i);

  char **argv = read_command();
  must(chdir("/work"), "/work");
  execvp(argv[0], argv);
  int error = errno;
  fprintf(stderr, "%s: %s\n", argv[0], strerror(error));
  _exit(error == ENOENT ? NOT_FOUND : CANNOT_RUN);
}

// Passes on one block, if there is one.
static bool relay(const struct stream *stream) {
  char block[4096];
  ssize_t size = read(stream->pipe[0], block, sizeof block);
  for (ssize_t sent = 0; sent < size;)
    sent += must(write(stream->port, block + sent, size - sent), "relay");
  return size > 0;
}

static int relay_until_exit(pid_t command, const struct stream *streams,
                            int child_signals) {
  struct pollfd watched[] = {{.fd = streams[0].pipe[0], .events = POLLIN},
                             {.fd = streams[1].pipe[0], .events = POLLIN},
                             {.fd = child_signals, .events = POLLIN}};
  for (;;) {
    poll(watched, STREAMS + 1, -1);
    for (int i = 0; i < STREAMS; i++)
      relay(&streams[i]);

    struct signalfd_siginfo unused;
    if (read(child_signals, &unused, sizeof unused) < 0)
      continue;
    int status;
    for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
      if (ended == command)
        return WIFEXITED(status) ? WEXITSTATUS(status)
                                 : SIGNAL_BASE + WTERMSIG(status);
  }
}

int main(void) {
  // The last step resets the machine, which must never be the host.
  if (getpid() != 1) {
    fputs("iskios-init runs only as a guest's first process\n", stderr);
    return 1;
  }
  mount_file_systems();
  start_loopback();

  struct stream streams[STREAMS] = {{.port = open_port("/dev/ttyS1")},
                                    {.port = open_port("/dev/ttyS2")}};
  int status_port = open_port("/dev/ttyS3");
  for (int i = 0; i < STREAMS; i++) {
    must(pipe2(streams[i].pipe, O_CLOEXEC), "pipe");
    must(fcntl(streams[i].pipe[0], F_SETFL, O_NONBLOCK), "pipe");
  }

  sigset_t child;
  sigemptyset(&child);
  sigaddset(&child, SIGCHLD);
  sigprocmask(SIG_BLOCK, &child, NULL);
  int child_signals =
      must(signalfd(-1, &child, SFD_NONBLOCK | SFD_CLOEXEC), "signalfd");

  // Output then leaves before the command's next step can crash the kernel.
  struct sched_param urgent = {.sched_priority = 1};
  must(sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &urgent),
       "raise the priority");

  pid_t command = must(fork(), "fork");
  if (command == 0)
    become_command(streams);
  int status = relay_until_exit(command, streams, child_signals);

  kill(-1, SIGKILL);
  for (int i = 0; i < STREAMS; i++) {
    while (relay(&streams[i]))
      continue;
    tcdrain(streams[i].port);
  }
  dprintf(status_port, "%d\n", status);
  tcdrain(status_port);
  tcdrain(STDERR_FILENO);
  reboot(RB_AUTOBOOT);
}
