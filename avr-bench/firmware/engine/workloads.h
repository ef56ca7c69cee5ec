/* The two chess workloads of `boardjudge avr`. An engine defines either function, or both.
 *
 * `fen` is a NUL-terminated FEN in SRAM. Results go out through `report`, so that an engine needs no room for the 218
 * first moves that a position can have. Under the judge, `report` copies its arguments and returns; on a real board it
 * could print them. Whatever was reported is void unless the function then returns ENGINE_DONE.
 */
#ifndef WORKLOADS_H
#define WORKLOADS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    ENGINE_DONE = 0,
    ENGINE_BAD_FEN = 1,          /* the text is not a FEN */
    ENGINE_ILLEGAL_POSITION = 2, /* it is a FEN, but of a position that the rules of chess exclude */
    ENGINE_DEPTH_LIMIT = 3,      /* `depth` is more than the engine can search */
    ENGINE_MOVE_STACK_FULL = 4,  /* the search had more moves to remember than there is room for */
    ENGINE_COUNT_OVERFLOW = 5    /* a count does not fit in 32 bits */
};

/* `text` is in SRAM, NUL-terminated and at most 255 bytes long. */
typedef void report_fn(const char *text, uint32_t number);

/* Counts the move paths of `depth` plies. Calls report(move, paths) once for each legal first move, in any order, with
 * the move in SAN ("Nf3") or in coordinates ("g1f3"). At depth 0 the only path is the empty one: report("", 1). */
uint8_t perft(const char *fen, uint8_t depth, report_fn *report);

/* Finds the shortest forced mate of at most `depth` moves for the side to move. Calls report(line, nodes) once: `line`
 * is the moves of both sides in SAN or in coordinates, with spaces between ("Qxg4+ Kxg4 Be2#"), or "" when there is no
 * such mate. The defender holds out as long as possible, so a mate in N has a line of 2N - 1 moves. */
uint8_t mate(const char *fen, uint8_t depth, report_fn *report);

#ifdef __cplusplus
}
#endif

#endif
