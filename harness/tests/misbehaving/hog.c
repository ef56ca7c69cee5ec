/* Holds 160 MB, a quarter in each of four children. */
#include "common.h"

int main(void) {
    begin();
    for (int child = 0; child < 4; child++) {
        if (fork() != 0) continue;
        begin();
        volatile char *memory = malloc(40 * MEGABYTE);
        for (int at = 0; at < 40 * MEGABYTE; at += 4096) memory[at] = 1;
        sleep(LIFETIME);
        return 0;
    }
    while (wait(NULL) > 0) continue;
}
