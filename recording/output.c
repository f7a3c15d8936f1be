#include "recording/output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MAX_TEMPORARY_NAMES = 100 };

typedef struct target {
  enum { NEW_FILE, REGULAR_FILE, SPECIAL_FILE, OWN_DESCRIPTOR } kind;
  int descriptor;
  struct stat status;
} target;

static void fail(ms_output *output, int error) {
  if (!output->error) output->error = error;
}

// Points `output` at `path`, which is relative to its present folder and is overwritten.
static int move_to(ms_output *output, char *path) {
  char *slash = strrchr(path, '/');
  char *name = slash ? slash + 1 : path;
  size_t length = strlen(name);
  if (length == 0) return slash ? EISDIR : ENOENT;
  if (length > NAME_MAX) return ENAMETOOLONG;
  memcpy(output->name, name, length + 1);
  *name = '\0';
  int folder = openat(output->folder, slash ? path : ".", O_PATH | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return errno;
  if (output->folder >= 0) close(output->folder);
  output->folder = folder;
  return 0;
}

static bool is_same_file(const struct stat *a, const struct stat *b) {
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

// /dev/stdout leads to /proc/self/fd/1. Whatever that is open on, others share it and its offset.
static int own_descriptor(const ms_output *output) {
  struct stat folder, own;
  if (fstat(output->folder, &folder) != 0 || stat("/proc/self/fd", &own) != 0) return -1;
  if (!is_same_file(&folder, &own)) return -1;
  int fd = 0;
  for (const char *digit = output->name; *digit; digit++) fd = 10 * fd + (*digit - '0');
  return fd;
}

// Follows links by hand, because realpath may allocate and refuses a link to a file not yet made.
static int follow_links(ms_output *output, const char *path, target *found) {
  char next[PATH_MAX];
  if (!memccpy(next, path, '\0', sizeof next)) return ENAMETOOLONG;
  for (int links = 0; links < MAX_LINKS; links++) {
    int error = move_to(output, next);
    if (error) return error;
    ssize_t length = readlinkat(output->folder, output->name, next, sizeof next - 1);
    if (length < 0) return errno == EINVAL || errno == ENOENT ? 0 : errno;
    next[length] = '\0';
    found->descriptor = own_descriptor(output);
    if (found->descriptor >= 0) return 0;
  }
  return ELOOP;
}

static int find_target(ms_output *output, const char *path, target *found) {
  *found = (target){.kind = NEW_FILE, .descriptor = -1};
  int error = follow_links(output, path, found);
  if (error) return error;
  if (found->descriptor >= 0) {
    found->kind = OWN_DESCRIPTOR;
    return (fcntl(found->descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY ? EBADF : 0;
  }
  if (stat(path, &found->status) == 0) {
    if (S_ISDIR(found->status.st_mode)) return EISDIR;
    if (faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0) return errno;
    found->kind = S_ISREG(found->status.st_mode) ? REGULAR_FILE : SPECIAL_FILE;
  } else if (errno != ENOENT) {
    return errno;
  }
  return 0;
}

static void name_temporary(ms_output *output) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  uint64_t unique = (uint64_t)getpid() << 32 | (uint32_t)now.tv_nsec;
  char *end = stpcpy(output->temporary, ".moonscope-");
  for (; unique; unique /= 16) *end++ = "0123456789abcdef"[unique % 16];
  *end = '\0';
}

static int create_temporary(ms_output *output, mode_t mode) {
  for (int tries = 0; tries < MAX_TEMPORARY_NAMES; tries++) {
    name_temporary(output);
    int fd =
        openat(output->folder, output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (fd >= 0) return fd;
    if (errno != EEXIST) break;
  }
  output->temporary[0] = '\0';
  return -1;
}

static void block_signal(int number) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, number);
  pthread_sigmask(SIG_BLOCK, &set, NULL);
}

static void open_temporary(ms_output *output, const target *found) {
  // A request to stop waits until the temporary file is gone.
  static const int stop_requests[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
  for (size_t i = 0; i < sizeof stop_requests / sizeof *stop_requests; i++)
    block_signal(stop_requests[i]);
  output->replaces = found->kind == REGULAR_FILE;
  output->fd = create_temporary(output, output->replaces ? S_IRUSR | S_IWUSR : DEFFILEMODE);
  if (output->fd < 0 || !output->replaces) return;
  // Only root may give a file away, and some file systems have no modes: neither stops the write.
  (void)!fchown(output->fd, found->status.st_uid, found->status.st_gid);
  (void)fchmod(output->fd, found->status.st_mode & ACCESSPERMS);
}

static void begin(ms_output *output) {
  *output = (ms_output){.fd = -1, .folder = AT_FDCWD};
  pthread_sigmask(SIG_BLOCK, NULL, &output->old_mask);
  block_signal(SIGXFSZ); // So that passing the file size limit is an error, and not the end.
}

static void open_target(ms_output *output, const char *path, const target *found) {
  switch (found->kind) {
  case OWN_DESCRIPTOR: output->fd = fcntl(found->descriptor, F_DUPFD_CLOEXEC, 0); break;
  case SPECIAL_FILE: output->fd = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC); break;
  default: open_temporary(output, found);
  }
  if (output->fd < 0) fail(output, errno);
}

void ms_output_open(ms_output *output, const char *path) {
  begin(output);
  target found;
  output->error = find_target(output, path, &found);
  if (!output->error) open_target(output, path, &found);
}

void ms_output_open_descriptor(ms_output *output, int fd) {
  begin(output);
  open_target(output, "", &(target){.kind = OWN_DESCRIPTOR, .descriptor = fd});
}

int ms_output_check(const char *path) {
  ms_output output;
  begin(&output);
  target found;
  int error = find_target(&output, path, &found);
  // Only a trial shows that a folder takes new files: access(2) lets root into /proc.
  if (!error && (found.kind == NEW_FILE || found.kind == REGULAR_FILE)) {
    open_target(&output, path, &found);
    error = output.error;
  }
  output.error = ECANCELED;
  ms_output_close(&output);
  return error;
}

// A file that exists is known by its inode, and a new one by its folder's and its own name.
static bool identify(const char *path, struct stat *inode, ms_output *place) {
  *place = (ms_output){.folder = AT_FDCWD};
  target found = {.descriptor = -1};
  bool known = follow_links(place, path, &found) == 0 && found.descriptor < 0;
  if (known && stat(path, inode) == 0) {
    known = S_ISREG(inode->st_mode);
    place->name[0] = '\0';
  } else if (known) {
    known = fstat(place->folder, inode) == 0;
  }
  if (place->folder >= 0) close(place->folder);
  return known;
}

bool ms_output_would_replace(const char *path, const char *other) {
  struct stat inodes[2];
  ms_output places[2];
  return identify(path, &inodes[0], &places[0]) && identify(other, &inodes[1], &places[1]) &&
         is_same_file(&inodes[0], &inodes[1]) && strcmp(places[0].name, places[1].name) == 0;
}

void ms_output_write(ms_output *output, const void *data, size_t size) {
  const char *next = data;
  while (size > 0 && !output->error) {
    ssize_t written = write(output->fd, next, size);
    if (written >= 0) {
      next += written;
      size -= written;
    } else if (errno == EAGAIN) {
      poll(&(struct pollfd){.fd = output->fd, .events = POLLOUT}, 1, -1);
    } else if (errno != EINTR) {
      fail(output, errno);
    }
  }
}

static void discard_size_signal(void) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGXFSZ);
  sigtimedwait(&set, NULL, &(struct timespec){0});
}

int ms_output_close(ms_output *output) {
  // A crash must not trade an earlier file for an empty one. A new file has nothing to lose.
  if (output->replaces && !output->error && fdatasync(output->fd) != 0) fail(output, errno);
  if (output->fd >= 0 && close(output->fd) != 0) fail(output, errno);
  if (output->temporary[0]) {
    if (!output->error &&
        renameat(output->folder, output->temporary, output->folder, output->name) != 0)
      fail(output, errno);
    if (output->error) unlinkat(output->folder, output->temporary, 0);
  }
  if (output->folder >= 0) close(output->folder);
  if (output->error == EFBIG) discard_size_signal();
  pthread_sigmask(SIG_SETMASK, &output->old_mask, NULL);
  return output->error;
}
