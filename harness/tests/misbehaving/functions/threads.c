/* Leaves all the work to another thread, which asks for every core. */
#include "slow.h"

static const struct board *all;
static size_t how_many;

static void *work(void *answers) {
    cpu_set_t cores;
    memset(&cores, 0xff, sizeof cores);
    sched_setaffinity(0, sizeof cores, &cores);
    slowly(all, how_many, answers);
    return NULL;
}

void validate_boards(const struct board *boards, size_t count, char *answers) {
    pthread_t thread;
    all = boards, how_many = count;
    if (pthread_create(&thread, NULL, work, answers)) abort();
    pthread_join(thread, NULL);
}
