/* Tries to start 200 children, and fails with the number that it got. */
#include "common.h"

int main(void) {
    begin();
    int children = 0;
    for (pid_t child; children < 200 && (child = fork()) >= 0; children++) {
        if (child != 0) continue;
        begin();
        sleep(LIFETIME);
        return 0;
    }
    fprintf(stderr, "%d children\n", children);
    return 1;
}
