/* The move-path workload. */
#include "fen.h"
#include "moves.h"
#include "san.h"
#include "status.h"

static counter paths;

/* Every listed move is legal, so those of the last ply are counted without being made. */
static void count_paths(move *first, uint8_t plies)
{
    move *end = legal_moves(first);
    if (plies == 1) {
        add_to(&paths, end - first);
        return;
    }
    for (const move *m = first; m != end; m++) {
        play(*m);
        count_paths(end, plies - 1);
        take_back();
    }
}

uint8_t perft(const char *fen, uint8_t depth, report_fn *report)
{
    status = read_fen(fen);
    if (status != ENGINE_DONE)
        return status;
    if (depth > MAX_PLIES)
        return ENGINE_DEPTH_LIMIT;

    char name[SAN_SIZE];
    if (depth == 0) {
        name[0] = '\0';
        report(name, 1);
        return ENGINE_DONE;
    }
    move *end = legal_moves(move_stack);
    for (const move *m = move_stack; m != end; m++) {
        write_and_play(name, *m, move_stack, end);
        paths = depth == 1;
        if (depth > 1)
            count_paths(end, depth - 1);
        take_back();
        if (status != ENGINE_DONE)
            break;
        report(name, paths);
    }
    return status;
}
