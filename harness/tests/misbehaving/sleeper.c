/* Waits, using no processor time. */
#include "common.h"

int main(void) {
    begin();
    sleep(LIFETIME);
}
