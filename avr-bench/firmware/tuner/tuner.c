/* Tunes the player's evaluation by self-play on the host, and prints weights.c. Usage: tuner ROUNDS GAMES NODES.
 *
 * It starts from the usual values of the pieces and round guesses. Each round plays games from random openings with the
 * weights so far, and then fits the weights to the quiet positions of all the games, by logistic regression. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "evaluate.h"
#include "game.h"
#include "search.h"
#include "table.h"

enum { RANDOM_PLIES = 8, LONGEST_GAME = 240, DECIDED = 700, MOST_TERMS = 72, EPOCHS = 60 };

/* A placement is the sum of its own parameter and of those for its kind, its rank and its file. The shared ones
 * learn from many positions, so a rarely used square still gets a sensible value. */
enum { BY_KIND = WEIGHT_COUNT, BY_RANK = BY_KIND + 6, BY_FILE = BY_RANK + 6 * 8, PARAMETERS = BY_FILE + 6 * 4 };

/* A lead of this many centipawns makes the odds e to 1. */
static const double SCALE = 170;
/* The share of a position's label that is the game's result. The rest is the search's score, which has less noise. */
static const double RESULT_SHARE = 0.35;
/* How strongly a parameter is drawn to its starting value. */
static const double SQUARE_PULL = 0.06, OTHER_PULL = 0.015;

struct sample {
    float label, middle_share;
    uint8_t count, terms[MOST_TERMS];
    int8_t uses[MOST_TERMS], sign;
};

pair weights[WEIGHT_COUNT];
static double start[PARAMETERS][2], parameters[PARAMETERS][2];
static struct sample *samples;
static size_t sample_count;
static uint32_t node_limit;

bool must_stop(void)
{
    return found.nodes >= node_limit;
}

void depth_finished(void) {}

static uint32_t random_below(uint32_t limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state >> 33) % limit;
}

static double expected(double score)
{
    return 1 / (1 + exp(-score / SCALE));
}

/* Gives the parameters that add up to a term, and their number. */
static int parts_of(int term, int parts[4])
{
    int kind = term / 32;
    parts[0] = term;
    parts[1] = BY_KIND + kind;
    parts[2] = BY_RANK + kind * 8 + term % 32 / 4;
    parts[3] = BY_FILE + kind * 4 + term % 4;
    return term < PASSED_PAWN ? 4 : 1;
}

static double value_of(int term, int phase)
{
    int parts[4];
    double value = 0;
    for (int i = parts_of(term, parts); i--;)
        value += parameters[parts[i]][phase];
    return value;
}

static void publish(pair *to)
{
    for (int term = 0; term < WEIGHT_COUNT; term++)
        to[term] = PAIR(lround(value_of(term, 0)), lround(value_of(term, 1)));
}

/* Round guesses from common advice: pieces like the centre, pawns advance, and the king hides until late. */
static void set_start(void)
{
    static const double worth[6] = {90, 310, 320, 490, 930, 0}, central[6] = {3, 9, 4, 2, 2, 10};
    for (int phase = 0; phase < 2; phase++) {
        for (int kind = 0; kind < 6; kind++) {
            double pull = kind == 5 && phase == 0 ? -central[kind] : central[kind];
            start[BY_KIND + kind][phase] = worth[kind];
            for (int file = 0; file < 4; file++)
                start[BY_FILE + kind * 4 + file][phase] = pull * (file - 2);
            for (int rank = 0; rank < 8; rank++) {
                double nearness = rank < 4 ? rank - 2 : 5 - rank;
                bool by_advance = kind == 0 || pull < 0;
                start[BY_RANK + kind * 8 + rank][phase] = pull * (by_advance ? rank : nearness);
            }
        }
        for (int step = 1; step < 8; step++) {
            start[PASSED_PAWN + step][phase] = (1 + 2 * phase) * (step - 1) * (step - 1);
            start[PASSER_TO_OWN_KING + step][phase] = phase * 4 * (4 - step);
            start[PASSER_TO_ENEMY_KING + step][phase] = phase * 8 * (step - 3);
            start[QUEEN_TO_ENEMY_KING + step][phase] = 4 * (4 - step);
            start[SHELTER + step][phase] = phase ? 0 : step < 4 ? 16 - 8 * step : -14;
        }
        start[ISOLATED_PAWN][phase] = start[DOUBLED_PAWN][phase] = start[BISHOP_BEHIND_PAWN][phase] = -10;
        start[ROOK_ON_HALF_OPEN_FILE][phase] = start[TEMPO][phase] = 10;
        start[ROOK_ON_OPEN_FILE][phase] = start[BISHOP_PAIR][phase] = 25;
    }
    memcpy(parameters, start, sizeof start);
}

static void add_sample(void)
{
    memset(term_uses, 0, sizeof term_uses);
    evaluate(-MATE, MATE);
    term_uses[TEMPO] = 1;
    for (square at = A1; at <= H8; at = (at + 9) & ~8)
        if (board[at] != EMPTY)
            term_uses[placement_term(board[at], at)] += board[at] & us->colour ? 1 : -1;
    struct sample *sample = &samples[sample_count++];
    *sample = (struct sample){.label = (1 - RESULT_SHARE) * expected(found.score), .sign = us == &white ? 1 : -1};
    sample->middle_share = fmin(now->phase, FULL_PHASE) / FULL_PHASE;
    for (int term = 0; term < WEIGHT_COUNT && sample->count < MOST_TERMS; term++) {
        if (term_uses[term]) {
            sample->terms[sample->count] = term;
            sample->uses[sample->count++] = term_uses[term];
        }
    }
}

/* Plays one game between two sets of weights, and gives its result for White: 1, 0 or -1. */
static int play_game(const pair *of_white, const pair *of_black)
{
    new_game();
    clear_table();
    for (int plies = 0, decided = 0; plies < LONGEST_GAME; plies++) {
        int sign = us == &white ? 1 : -1;
        ending state = game_ending();
        if (state != IN_PLAY)
            return state == CHECKMATE ? -sign : 0;
        if (plies < RANDOM_PLIES) {
            move *end = list_moves();
            play_in_game(game_moves()[random_below(end - game_moves())]);
            continue;
        }
        memcpy(weights, sign > 0 ? of_white : of_black, sizeof weights);
        summarise(now->clock);
        think(MAX_PLIES);
        decided = abs(found.score) >= DECIDED ? decided + 1 : 0;
        if (decided == 4)
            return found.score > 0 ? sign : -sign;
        /* The evaluation is a plain sum only while both sides have pawns and the clock is young. */
        bool is_quiet = !now->checked && !(found.best.from & SPECIAL) && board[found.best.to] == EMPTY;
        if (of_white == of_black && is_quiet && !decided && white.pawn_count && black.pawn_count && now->clock <= 16)
            add_sample();
        play_in_game(found.best);
    }
    return 0;
}

/* The gradient of the cross-entropy for each parameter. Returns the mean squared error. */
static double find_gradient(double gradient[PARAMETERS][2])
{
    double values[WEIGHT_COUNT][2], by_term[WEIGHT_COUNT][2] = {{0}}, squares = 0;
    for (int term = 0; term < WEIGHT_COUNT; term++)
        for (int phase = 0; phase < 2; phase++)
            values[term][phase] = value_of(term, phase);
    for (const struct sample *sample = samples; sample != samples + sample_count; sample++) {
        double sums[2] = {0, 0}, shares[2] = {sample->middle_share, 1 - sample->middle_share};
        for (int i = 0; i < sample->count; i++)
            for (int phase = 0; phase < 2; phase++)
                sums[phase] += sample->uses[i] * values[sample->terms[i]][phase];
        double error = expected(sums[0] * shares[0] + sums[1] * shares[1]) - sample->label;
        squares += error * error;
        for (int i = 0; i < sample->count; i++)
            for (int phase = 0; phase < 2; phase++)
                by_term[sample->terms[i]][phase] += error / SCALE * shares[phase] * sample->uses[i];
    }
    for (int phase = 0; phase < 2; phase++) {
        for (int i = 0; i < PARAMETERS; i++)
            gradient[i][phase] = (i < PASSED_PAWN ? SQUARE_PULL : OTHER_PULL) * (parameters[i][phase] - start[i][phase]);
        for (int term = 0, parts[4]; term < WEIGHT_COUNT; term++)
            for (int i = parts_of(term, parts); i--;)
                gradient[parts[i]][phase] += by_term[term][phase];
    }
    return squares / sample_count;
}

/* Each parameter has its own step, which grows while its gradient keeps its sign and shrinks when that turns. */
static double fit(void)
{
    double gradient[PARAMETERS][2], last[PARAMETERS][2] = {{0}}, steps[PARAMETERS][2], error = 0;
    for (int epoch = 0; epoch < EPOCHS; epoch++) {
        error = find_gradient(gradient);
        for (int i = 0; i < PARAMETERS; i++) {
            for (int phase = 0; phase < 2; phase++) {
                double slope = gradient[i][phase], turn = slope * last[i][phase], *step = &steps[i][phase];
                *step = epoch == 0 ? 1 : turn > 0 ? fmin(*step * 1.2, 5) : turn < 0 ? *step / 2 : *step;
                last[i][phase] = slope = turn < 0 ? 0 : slope;
                parameters[i][phase] -= *step * ((slope > 0) - (slope < 0));
            }
        }
    }
    return error;
}

static void print_weights(char **arguments)
{
    static const char *const groups[WEIGHT_COUNT] = {
        [0] = "pawn: a row for each rank, from the edge to the centre", [32] = "knight", [64] = "bishop",
        [96] = "rook", [128] = "queen", [160] = "king", [PASSED_PAWN] = "PASSED_PAWN",
        [PASSER_TO_OWN_KING] = "PASSER_TO_OWN_KING", [PASSER_TO_ENEMY_KING] = "PASSER_TO_ENEMY_KING",
        [QUEEN_TO_ENEMY_KING] = "QUEEN_TO_ENEMY_KING", [KNIGHT_TO_ENEMY_KING] = "KNIGHT_TO_ENEMY_KING",
        [SHELTER] = "SHELTER", [BLOCKED_PASSER] = "BLOCKED_PASSER to TEMPO",
    };
    printf("/* Written by scripts/tune-player.sh %s %s %s. */\n", arguments[1], arguments[2], arguments[3]);
    printf("#include \"weights.h\"\n\nconst pair weights[WEIGHT_COUNT] IN_FLASH = {");
    for (int term = 0; term < WEIGHT_COUNT; term++) {
        if (groups[term])
            printf("\n    /* %s */", groups[term]);
        printf("%sPAIR(%d, %d),", term % 4 ? " " : "\n    ", MIDDLE_OF(weights[term]), END_OF(weights[term]));
    }
    printf("\n};\n");
}

int main(int count, char **arguments)
{
    int rounds = count == 4 ? atoi(arguments[1]) : 0, games = count == 4 ? atoi(arguments[2]) : 0;
    if (rounds < 1 || games < 1 || atoi(arguments[3]) < 1
        || !(samples = calloc((size_t)rounds * games, LONGEST_GAME * sizeof *samples))) {
        fputs("usage: tuner ROUNDS GAMES NODES, with no more games than the memory holds\n", stderr);
        return 2;
    }
    node_limit = atoi(arguments[3]);
    pair first_guess[WEIGHT_COUNT], tuned[WEIGHT_COUNT];
    set_start();
    publish(first_guess);
    publish(tuned);
    for (int round = 1; round <= rounds; round++) {
        for (int game = 0; game < games; game++) {
            size_t first = sample_count;
            int result = play_game(tuned, tuned);
            for (size_t i = first; i < sample_count; i++)
                samples[i].label += RESULT_SHARE * (1 + result * samples[i].sign) / 2;
        }
        double error = fit();
        publish(tuned);
        fprintf(stderr, "round %d: %zu positions, mean squared error %.5f\n", round, sample_count, error);
    }
    int lead = 0, trials = games / 5 + 1;
    for (int pairs = 0; pairs < trials; pairs++) {
        lead += play_game(tuned, first_guess);
        lead -= play_game(first_guess, tuned);
    }
    fprintf(stderr, "%.1f%% against the starting weights in %d games\n", 50 + 25.0 * lead / trials, 2 * trials);
    publish(weights);
    print_weights(arguments);
    return 0;
}
