/* The input validator: lines MOST_LINES LONGEST_LINE < boards. A line that is no board is a test case, and passes. */
#include <stdio.h>
#include <stdlib.h>

enum { ACCEPTED = 42, REJECTED = 43 };

int main(int count, char **words) {
    if (count != 3) return EXIT_FAILURE;
    long most = atol(words[1]), longest = atol(words[2]), lines = 0, length = 0;
    for (int byte; (byte = getchar()) != EOF;) {
        length = byte == '\n' ? 0 : length + 1;
        lines += byte == '\n';
        if (length > longest || lines > most) return REJECTED;
    }
    return lines > 0 && length == 0 ? ACCEPTED : REJECTED;
}
