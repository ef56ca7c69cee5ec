/* Writes 256 MB to standard output. */
#include "common.h"

int main(void) {
    begin();
    flood(stdout, 256);
}
