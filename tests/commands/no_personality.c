// Preloaded, this stands for a container that forbids personality().
#include <errno.h>
#include <sys/personality.h>

__attribute__((visibility("default"))) int personality(unsigned long persona) {
  (void)persona;
  errno = EPERM;
  return -1;
}
