/* Writes 256 MB as files that are each within the limit. */
#include "common.h"

int main(void) {
    begin();
    for (int number = 0; number < 256; number++) {
        char name[32];
        snprintf(name, sizeof name, "file-%d", number);
        flood(fopen(name, "w"), 1);
    }
}
