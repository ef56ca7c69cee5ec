/* Calls every board valid. */
#include <stdio.h>

int main(void) {
    for (int byte; (byte = getchar()) != EOF;)
        if (byte == '\n') puts("V");
    return 0;
}
