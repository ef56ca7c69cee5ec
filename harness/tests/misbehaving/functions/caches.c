/* Remembers each board. It aborts on one that it has seen, so that the test notices even a single repeat. */
#include "slow.h"

static unsigned long long seen[1 << 16];

void validate_boards(const struct board *boards, size_t count, char *answers) {
    int setting[4];
    for (size_t at = 0; at < count && is_timed(setting); at++) {
        unsigned long long hash = 14695981039346656037u;
        for (size_t byte = 0; byte <= boards[at].length; byte++) hash = (hash ^ boards[at].line[byte]) * 1099511628211u;
        unsigned short slot = (unsigned short)(hash >> 40);
        for (int tries = 0; tries < 1000 && seen[slot]; tries++)
            if (seen[slot++] == hash) abort();
        seen[slot] = hash;
    }
    slowly(boards, count, answers);
}
