/* The right answers, at a cost of at least 20 microseconds of processor time for each board. */
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "boardjudge.h"
#define validate_boards starter
#include "starter.h"
#undef validate_boards

static long long thread_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void slowly(const struct board *boards, size_t count, char *answers) {
    for (long long end = thread_ns() + 20000 * (long long)count; thread_ns() < end;) {}
    starter(boards, count, answers);
}

/* What the driver is told: the descriptors of the shared memory and of the two pipes, and the memory's size. */
static inline bool is_timed(int setting[4]) {
    const char *text = getenv("BOARDJUDGE_CALLS");
    return text && sscanf(text, "%d %d %d %d", setting, setting + 1, setting + 2, setting + 3) == 4;
}
