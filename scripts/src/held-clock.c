// Preloaded into Redis, so that its wall clock moves only when a test says so. The time is the
// number of milliseconds since 1970 in the first eight bytes of the file that HELD_CLOCK names.
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>

static volatile int64_t *millis;

int gettimeofday(struct timeval *restrict now, void *restrict zone) {
  (void)zone;
  if (!millis) {
    millis = mmap(NULL, sizeof *millis, PROT_READ, MAP_SHARED, open(getenv("HELD_CLOCK"), O_RDONLY), 0);
    if (millis == MAP_FAILED) abort();
  }
  int64_t held = *millis;
  *now = (struct timeval){.tv_sec = held / 1000, .tv_usec = held % 1000 * 1000};
  return 0;
}
