/* Has a UCI engine play itself, and prints its quiet positions with the scores that it gave them.

   Usage: label ENGINE POSITIONS DEPTH SEED. Each line is a score for White in centipawns, and a FEN.
   Some moves are random, because a search meets far more lopsided positions than a good game does. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "notation.h"

/* In place of weights.c: this program only referees. */
const pair material[6];
const uint8_t placements[6][128];

enum { LONGEST_GAME = 240, DECIDED = 900, RANDOM_OPENING_PLIES = 3, ONE_RANDOM_MOVE_IN = 14 };

static FILE *to_engine, *from_engine;

static void fail(const char *complaint)
{
    fprintf(stderr, "label: %s\n", complaint);
    exit(EXIT_FAILURE);
}

static void start_engine(const char *program)
{
    int down[2], up[2];
    if (pipe(down) || pipe(up))
        fail("cannot make a pipe");
    if (!fork()) {
        dup2(down[0], STDIN_FILENO);
        dup2(up[1], STDOUT_FILENO);
        close(down[1]);
        execlp(program, program, (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    close(up[1]);
    to_engine = fdopen(down[1], "w");
    from_engine = fdopen(up[0], "r");
}

/* The engine's move, and its score for the side to move. A mate scores DECIDED. */
static move ask(const char *fen, int depth, int *score)
{
    fprintf(to_engine, "position fen %s\ngo depth %d\n", fen, depth);
    fflush(to_engine);
    char line[4096], name[8] = "";
    while (fgets(line, sizeof line, from_engine)) {
        const char *given = strstr(line, " score ");
        if (given && sscanf(given, " score cp %d", score) != 1)
            *score = DECIDED;
        if (sscanf(line, "bestmove %7s", name) == 1)
            break;
    }
    const move *end = list_moves();
    const move *best = find_coordinates(name, game_moves(), end);
    if (!best)
        fail("the engine gave no legal move; is it installed?");
    return *best;
}

/* Returns how many positions it printed. */
static long play_game(int depth)
{
    long printed = 0;
    new_game();
    for (int ply = 0; ply < LONGEST_GAME && game_ending() == IN_PLAY && position.clock < 30; ply++) {
        char fen[FEN_SIZE];
        write_fen(fen);
        int score = 0;
        move chosen = ask(fen, depth, &score);
        if (abs(score) >= DECIDED)
            break;
        bool is_quiet = !position.checked && board[TARGET(chosen)] == EMPTY && !is_promotion(chosen);
        if (is_quiet && ply > RANDOM_OPENING_PLIES) {
            printf("%d %s\n", us == &white ? score : -score, fen);
            printed++;
        }
        /* Only the side ahead errs, so that games last into the ending. */
        if (ply < RANDOM_OPENING_PLIES || (score > -30 && random() % ONE_RANDOM_MOVE_IN == 0)) {
            const move *end = list_moves();
            chosen = game_moves()[random() % (end - game_moves())];
        }
        play_in_game(chosen, false);
    }
    return printed;
}

int main(int count, char **arguments)
{
    if (count != 5)
        fail("usage: label ENGINE POSITIONS DEPTH SEED");
    start_engine(arguments[1]);
    srandom(atoi(arguments[4]));
    for (long wanted = atol(arguments[2]); wanted > 0;)
        wanted -= play_game(atoi(arguments[3]));
    return EXIT_SUCCESS;
}
