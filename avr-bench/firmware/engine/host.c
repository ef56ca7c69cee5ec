/* The engine as a command, for searches that would take too long in a simulator: engine perft|mate DEPTH FEN...
 *
 * For each FEN it prints what the engine reports, as lines of text, tab and number, and then a line with the sum of
 * those numbers ("total") or with the status by which the engine refused ("status").
 */
#ifndef __AVR__

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "workloads.h"

static uint64_t total;

static void print_report(const char *text, uint32_t number)
{
    printf("%s\t%" PRIu32 "\n", text, number);
    total += number;
}

static int usage(void)
{
    fputs("usage: engine perft|mate DEPTH FEN...\n", stderr);
    return 2;
}

int main(int count, char **arguments)
{
    if (count < 4)
        return usage();
    int is_perft = strcmp(arguments[1], "perft") == 0;
    char *rest;
    unsigned long depth = strtoul(arguments[2], &rest, 10);
    if ((!is_perft && strcmp(arguments[1], "mate") != 0) || rest == arguments[2] || *rest || depth > UINT8_MAX)
        return usage();

    int exit_code = 0;
    for (int i = 3; i < count; i++) {
        total = 0;
        uint8_t status = (is_perft ? perft : mate)(arguments[i], (uint8_t)depth, print_report);
        if (status == ENGINE_DONE) {
            printf("total\t%" PRIu64 "\n", total);
        } else {
            printf("status\t%d\n", status);
            exit_code = 1;
        }
    }
    return exit_code;
}

#endif
