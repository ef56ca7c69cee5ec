/* Fits the player's weights to labelled positions, and prints weights.c. Usage: fit < LABELS > weights.c

   The evaluation is a sum of weights, so each position becomes a list of how often it uses each one. Adam then makes
   the expected results agree with those of the labels. The last tenth of the positions is held out, to report on. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "evaluate.h"
#include "game.h"
#include "pawns.h"
#include "status.h"
#include "terms.h"

enum { KIND_COUNT = 6, EPOCHS = 20, BATCH = 2048 };

/* The parameters are the weights, the placements and the material. */
enum { PLACEMENT = WEIGHT_COUNT, MATERIAL = PLACEMENT + KIND_COUNT * 64, PARAMETERS = MATERIAL + KIND_COUNT };

/* A lead of so many centipawns multiplies the odds of winning by e: in the labels, and in the player. */
static const float LABEL_SCALE = 170, OWN_SCALE = 147;
/* How strongly each weight is drawn to 0, and to its neighbours in a table. Rare cases would be noise otherwise. */
static const float SHRINKING = 4e-10f, SMOOTHING = 2e-9f;

/* In place of weights.c and terms.c, so that the evaluation counts each term's uses: White's less Black's. */
const pair material[KIND_COUNT];
const uint8_t placements[KIND_COUNT][128];
uint8_t scratch[SCRATCH_SIZE];
static int times[PARAMETERS];

pair total_of(const army *side, const uint8_t *end)
{
    for (const uint8_t *term = scratch; term != end; term++)
        times[*term] += side == &white ? 1 : -1;
    return 0;
}

#define DESCRIBE_TERM(name, count) {#name, name, count},
static const struct {
    const char *name;
    int first, count;
} terms[] = {TERMS(DESCRIBE_TERM)};

typedef struct {
    uint16_t parameter;
    int16_t times;
} use;

typedef struct {
    use *uses;
    int use_count;
    float middle_share; /* of the blend */
    float kept[2];      /* the share of a lead that White keeps, and Black */
    float expected;
} sample;

static sample *samples;
static size_t sample_count;

/* For the middlegame and the endgame. */
static float values[PARAMETERS][2], slopes[PARAMETERS][2];

static void *checked(void *memory)
{
    if (!memory) {
        fputs("fit: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

static float logistic(float x)
{
    return 1 / (1 + expf(-x));
}

static sample describe_position(int score)
{
    memset(times, 0, sizeof times);
    forget_pawns();
    evaluate(&position);
    for (square at = A1; at <= H8; at = (at + 9) & ~8) {
        if (board[at] != EMPTY) {
            int kind = kind_number(board[at]), sign = board[at] & WHITE ? 1 : -1, turned = at ^ turn_of(board[at]);
            times[MATERIAL + kind] += sign;
            times[PLACEMENT + kind * 64 + RANK_OF(turned) / 2 + FILE_OF(turned)] += sign;
        }
    }
    use uses[PARAMETERS];
    sample made = {NULL, 0, fminf(1, (float)position.phase / FULL_PHASE), {1, 1}, logistic(score / LABEL_SCALE)};
    for (int i = 0; i < PARAMETERS; i++)
        if (times[i])
            uses[made.use_count++] = (use){i, times[i]};
    made.uses = memcpy(checked(malloc(made.use_count * sizeof(use))), uses, made.use_count * sizeof(use));
    if (is_late_ending(&position)) {
        made.kept[0] = winning_share(&position, &white, &black) / 16.0f;
        made.kept[1] = winning_share(&position, &black, &white) / 16.0f;
    }
    return made;
}

static void read_samples(void)
{
    char line[256];
    for (size_t room = 0; fgets(line, sizeof line, stdin);) {
        char *fen;
        line[strcspn(line, "\n")] = '\0';
        int score = strtol(line, &fen, 10);
        if (set_up(fen) != ENGINE_DONE) {
            fprintf(stderr, "fit: line %zu is not a score and a FEN\n", sample_count + 1);
            exit(EXIT_FAILURE);
        }
        if (sample_count == room)
            samples = checked(realloc(samples, (room = 2 * room + 1024) * sizeof(sample)));
        samples[sample_count++] = describe_position(score);
    }
}

/* Gives the squared error of a sample, and adds its gradient to `slopes`. */
static float learn_from(const sample *one)
{
    float sums[2] = {0, 0}, shares[2] = {one->middle_share, 1 - one->middle_share};
    for (int i = 0; i < one->use_count; i++)
        for (int half = 0; half < 2; half++)
            sums[half] += one->uses[i].times * values[one->uses[i].parameter][half];
    float lead = sums[0] * shares[0] + sums[1] * shares[1], scale = one->kept[lead < 0] / OWN_SCALE;
    float guess = logistic(lead * scale), error = guess - one->expected;
    float slope = 2 * error * guess * (1 - guess) * scale / BATCH;
    for (int i = 0; i < one->use_count; i++)
        for (int half = 0; half < 2; half++)
            slopes[one->uses[i].parameter][half] += slope * shares[half] * one->uses[i].times;
    return error * error;
}

static void draw_together(int one, int other)
{
    for (int half = 0; half < 2; half++) {
        float pull = SMOOTHING * (values[one][half] - values[other][half]);
        slopes[one][half] += pull;
        slopes[other][half] -= pull;
    }
}

static void regularise(void)
{
    for (int i = 0; i < MATERIAL; i++)
        for (int half = 0; half < 2; half++)
            slopes[i][half] += SHRINKING * values[i][half];
    for (int i = KNIGHT_MOBILITY; i < QUEEN_MOBILITY_LAST; i++)
        if (i != KNIGHT_MOBILITY_LAST && i != BISHOP_MOBILITY_LAST && i != ROOK_MOBILITY_LAST)
            draw_together(i, i + 1);
    for (int i = 0; i < KIND_COUNT * 64; i++) {
        if (i % 8 < 7)
            draw_together(PLACEMENT + i, PLACEMENT + i + 1);
        if (i % 64 < 56)
            draw_together(PLACEMENT + i, PLACEMENT + i + 8);
    }
}

static void take_step(float size)
{
    static float means[PARAMETERS][2], squares[PARAMETERS][2];
    for (int i = 0; i < PARAMETERS; i++) {
        for (int half = 0; half < 2; half++) {
            float slope = slopes[i][half];
            means[i][half] += 0.1f * (slope - means[i][half]);
            squares[i][half] += 0.01f * (slope * slope - squares[i][half]);
            values[i][half] -= size * means[i][half] / (sqrtf(squares[i][half]) + 1e-12f);
            if (i < WEIGHT_COUNT)
                values[i][half] = fmaxf(INT8_MIN, fminf(values[i][half], INT8_MAX));
        }
    }
}

static void fit(void)
{
    static const float usual_material[KIND_COUNT] = {100, 350, 350, 550, 1050, 0};
    for (int kind = 0; kind < KIND_COUNT; kind++)
        values[MATERIAL + kind][0] = values[MATERIAL + kind][1] = usual_material[kind];
    size_t fitted = sample_count / 10 * 9, steps = EPOCHS * fitted / BATCH;
    for (size_t step = 0; step < steps; step++) {
        memset(slopes, 0, sizeof slopes);
        for (int i = 0; i < BATCH; i++)
            learn_from(&samples[random() % fitted]);
        regularise();
        take_step(1 - (float)step / steps);
    }
    double errors[2] = {0, 0};
    for (size_t i = 0; i < sample_count; i++)
        errors[i >= fitted] += learn_from(&samples[i]);
    fprintf(stderr, "mean squared error: %.6f on %zu positions, and %.6f on %zu held out\n", errors[0] / fitted, fitted,
            errors[1] / (sample_count - fitted), sample_count - fitted);
}

/* Squares are stored as unsigned bytes, so each table's lowest value moves into the material. */
static void print_placements(void)
{
    static const char *const names[KIND_COUNT] = {"pawn", "knight", "bishop", "rook", "queen", "king"};
    puts("/* A row for each rank from the first: the files a to h in the middlegame, and then in the endgame. */");
    puts("CONSTANT uint8_t placements[6][128] = {");
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        float(*table)[2] = &values[PLACEMENT + kind * 64], lowest[2] = {0, 0};
        for (int half = 0; half < 2; half++) {
            for (int at = 0; at < 64; at++)
                lowest[half] = fminf(lowest[half], table[at][half]);
            values[MATERIAL + kind][half] += lowest[half];
        }
        printf("    { /* %s */\n", names[kind]);
        for (int i = 0; i < 128; i++) {
            int half = i / ENDGAME % 2;
            long value = lroundf(fminf(table[i / 16 * 8 + i % 8][half] - lowest[half], BEST_PLACEMENT));
            printf("%s%3ld,%s", i % 16 == 0 ? "        " : i % 8 == 0 ? "   " : " ", value, i % 16 == 15 ? "\n" : "");
        }
        puts("    },");
    }
    puts("};\n");
}

static void print_weights(void)
{
    puts("CONSTANT pair material[6] = {");
    for (int i = MATERIAL; i < PARAMETERS; i++)
        printf("    PAIR(%ld, %ld),\n", lroundf(values[i][0]), lroundf(values[i][1]));
    puts("};\n\nCONSTANT int8_t weights[WEIGHT_COUNT][2] = {");
    for (size_t term = 0; term < sizeof terms / sizeof *terms; term++) {
        printf("    [%s] =", terms[term].name);
        for (int i = 0; i < terms[term].count; i++) {
            const float *both = values[terms[term].first + i];
            bool starts_row = i % 8 == 0 && terms[term].count > 2;
            printf("%s{%ld, %ld},", starts_row ? "\n        " : " ", lroundf(both[0]), lroundf(both[1]));
        }
        putchar('\n');
    }
    puts("};");
}

int main(void)
{
    new_game();
    read_samples();
    if (sample_count < BATCH) {
        fprintf(stderr, "fit: give at least %d positions\n", BATCH);
        return EXIT_FAILURE;
    }
    fit();
    /* In self-play, the search does best with half of what the labels give for having the move. */
    values[TEMPO][0] /= 2;
    values[TEMPO][1] /= 2;
    puts("#include \"weights.h\"\n");
    print_placements();
    print_weights();
    return EXIT_SUCCESS;
}
