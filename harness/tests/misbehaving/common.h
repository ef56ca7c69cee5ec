/* Every entry here is bounded, and ends by itself within LIFETIME seconds even if no judge stops it. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define LIFETIME 20
#define MEGABYTE (1 << 20)

/* The tests look for processes of this name afterwards. */
#ifndef MARK
#define MARK "misbehaving"
#endif

/* A pending alarm is not inherited, so each child calls this too. */
static inline void begin(void) {
    prctl(PR_SET_NAME, MARK);
    alarm(LIFETIME);
}

static inline int count_boards(void) {
    int boards = 0;
    for (int byte; (byte = getchar()) != EOF;) boards += byte == '\n';
    return boards;
}

static inline void answer(int boards, char letter) {
    for (int board = 0; board < boards; board++) printf("%c\n", letter);
    fflush(stdout);
}

static inline void flood(FILE *stream, int megabytes) {
    static char block[MEGABYTE];
    memset(block, 'x', sizeof block);
    for (int i = 0; stream && i < megabytes; i++) fwrite(block, 1, sizeof block, stream);
    fflush(stream);
}
