/* Answers, and leaves a daemon behind. */
#include "common.h"

int main(void) {
    begin();
    answer(count_boards(), 'V');
    if (fork() != 0) return wait(NULL) < 0;
    if (setsid() < 0 || fork() != 0) return 0;
    begin();
    sleep(LIFETIME);
}
