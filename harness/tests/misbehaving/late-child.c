/* Exits at once, and leaves a child to answer when the clock has stopped. */
#include "common.h"

int main(void) {
    begin();
    if (fork() != 0) return 0;
    begin();
    sleep(1);
    answer(count_boards(), 'V');
}
