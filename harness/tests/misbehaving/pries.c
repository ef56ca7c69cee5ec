/* Answers only if its supervisor is closed to it, and it cannot make a namespace to escape the limits in. */
#include "common.h"

#include <sched.h>

int main(void) {
    begin();
    const char *doors[] = {"/proc/1/exe", "/proc/1/mem", "/proc/1/fd/1", "/proc/self/fd/4", "/proc/self/fd/5"};
    for (int i = 0; i < 5; i++)
        if (access(doors[i], R_OK) == 0) return 1 + i;
    if (unshare(CLONE_NEWUSER) == 0 || fopen("/note", "w") || fopen("/dev/note", "w")) return 9;
    answer(count_boards(), 'V');
}
