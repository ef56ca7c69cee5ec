/* The search does not recurse. It keeps a frame for each ply, which takes half the RAM of a call.
 *
 * `enter` looks at a new position, and either scores it or starts on its first move. `resume` takes a move's score,
 * and either does the same or starts on the next move. A score outside the window is only a bound. */
#include "search.h"

#include "captures.h"
#include "evaluate.h"
#include "game.h"
#include "ordering.h"
#include "ram.h"
#include "status.h"
#include "table.h"

enum { INFINITE = MATE + 1, NODES_BETWEEN_POLLS = 8 };

/* So many moves are listed without a look at the room for them: a king's steps, or the captures. */
enum { UNCHECKED_MOVES = 8 };
_Static_assert(MOST_CAPTURES - UNCHECKED_MOVES <= 0, "the captures must fit");

/* Margins in centipawns, tuned by self-play. Those for a ply are multiplied by the depth that is left. */
enum {
    ESTIMATE_HIGH = 40,    /* so far above the score that ends a node, `estimate` will do for `evaluate` */
    ESTIMATE_LOW = 82,     /* and so far below the score that leaves only captures */
    ESTIMATE_CREDIT = 28,  /* the position then stands at so much more than its estimate */
    CAPTURE_MARGIN = 36,   /* what a capture may gain beyond its victim */
    QUIET_MARGIN = 19,     /* what a quiet move may gain beyond its promise, in the last ply */
    EARLIER_MARGIN = 66,   /* and in the ply before */
    HOPELESS_MARGIN = 158, /* so far below alpha, the last ply tries only captures */
    SAFE_MARGIN = 34,      /* for a ply: so far above beta, no move is tried */
    THREAT_MARGIN = 40,    /* added to that if an officer is threatened */
    SPOILS_MARGIN = 37,    /* and taken from it for each point that the mover stands to win */
    WINDOW = 64,           /* the root's first guess at how far its score will move */
};

/* How many quiet moves are tried in the last ply, and how many more where the window is open. */
enum { QUOTA = 3, OPEN_QUOTA = 7 };

/* In place of a score: the next frame is ready to be entered. */
enum { DESCEND = INT16_MAX };

/* How the move in hand is being searched. A move that does well goes on to the next stage. */
enum stage { PASSING, REDUCED, SCOUTING, IN_FULL };

typedef struct {
    summary now;
    int16_t alpha, beta;
    move *next;    /* the moves not yet tried, after which the next ply's list starts */
    uint8_t left;
    int8_t late;   /* how many moves have been tried beyond the early ones. While PASSING, the passed square. */
    int8_t depth;
    uint8_t stage;
} frame;

findings found;

static uint8_t ply, last_ply, root_variety;
static bool is_stopped, lacked_room;

INLINE bool is_scout(const frame *f)
{
    return f->alpha + 1 == f->beta;
}

INLINE bool is_mate_score(int16_t score)
{
    return score >= LEAST_MATE || score <= -LEAST_MATE;
}

/* Sets the next frame up to tell whether the move just made scores above `alpha`, and by how much up to `beta`. */
INLINE int16_t descend(frame *f, int8_t depth, int16_t alpha, int16_t beta)
{
    f[1].alpha = -beta;
    f[1].beta = -alpha;
    f[1].depth = depth;
    f[1].next = f->next + f->left;
    return DESCEND;
}

/* Late moves are guessed to be poor, and are first searched less deeply. */
INLINE int8_t reduction(const frame *f)
{
    if (f->depth < 2 || f->now.checked || f[1].now.checked)
        return 0;
    if (f->depth == 2)
        return f->late > (is_scout(f) ? 6 : 10);
    if (f->depth > 3 && f->late > (is_scout(f) ? 3 : 16))
        return 2 + (f->depth > 5 && f->late > 12 && is_scout(f));
    return f->late > (is_scout(f) ? 1 : 3);
}

/* Adds 0 to 15 centipawns to all that follows a move, or up to 31 in a game's first three moves. */
APART void add_variety(summary *now, move m)
{
    uint8_t bonus = (uint8_t)((uint8_t)(m.from * 37 + m.to * 11 + root_variety) * (root_variety | 1)) / 8;
    if (move_number > 3)
        bonus /= 2;
    now->placement += (uint32_t)bonus << 16 | bonus;
}

static int16_t try_next_move(frame *f, bool is_first)
{
    if (!f->left) {
#if TABLE_HAS_SCORES
        if (f->depth > 0 && !is_mate_score(f->alpha))
            remember_score(&f->now, f->depth, f->alpha, AT_MOST);
#endif
        return f->alpha;
    }
    move m = *f->next++;
    f->left--;
    f->late += f->late < INT8_MAX;
    f[1].now = f->now;
    make(&f[1].now, m);
    if (!ply && root_variety)
        add_variety(&f[1].now, m);
    if (is_first || f->depth <= 0) {
        f->stage = IN_FULL;
        return descend(f, f->depth - 1, f->alpha, f->beta);
    }
    int8_t less = reduction(f);
    f->stage = less ? REDUCED : SCOUTING;
    return descend(f, f->depth - 1 - less, f->alpha, f->alpha + 1);
}

/* `standing` is what the position scores without a move. */
static int16_t try_captures(frame *f, int16_t standing, bool has_map)
{
    f->depth = 0;
    f->left = list_captures(f->next, f->alpha - standing - CAPTURE_MARGIN, has_map);
    if (standing > f->alpha)
        f->alpha = standing;
    return try_next_move(f, true);
}

static void choose_all(selection *choice, const summary *now)
{
    choice->hint = recall_move(now);
    choice->ply = ply;
    choice->quota = ALL_MOVES;
    choice->needed = INT16_MIN;
    choice->drops_losers = false;
}

APART int16_t try_all_moves(frame *f, int16_t standing)
{
    move *end = legal_moves(f->next);
    if (status != ENGINE_DONE) {
        status = ENGINE_DONE;
        lacked_room |= f->depth > 0;
        return evaluate(&f->now);
    }
    if (end == f->next)
        return f->now.checked ? ply - MATE : 0;
    if (f->now.clock >= FIFTY_MOVES)
        return 0;
    if (ply == last_ply)
        return evaluate(&f->now);

    selection choice;
    choose_all(&choice, &f->now);
    int8_t depth = f->depth;
    /* A mate is claimed only when every defence has been tried. */
    if (!is_mate_score(f->alpha)) {
        if (f->now.checked) {
            if (depth <= 0)
                choice.quota = 2;
        } else if (depth <= 2) {
            choice.quota = QUOTA * depth + (is_scout(f) ? 0 : OPEN_QUOTA);
            choice.needed = f->alpha - standing - (depth == 1 ? QUIET_MARGIN : EARLIER_MARGIN);
            choice.drops_losers = true;
        }
    }
    select_moves(&choice, &f->now, f->next, end);
    f->left = choice.kept;
    f->late = -choice.early;
    /* A check costs no depth. */
    if (f->now.checked)
        f->depth = depth <= 0 ? 1 : depth + 1;
    return try_next_move(f, true);
}

/* One repetition counts as a draw: whoever could do better would have done so the first time. */
INLINE bool is_drawn(frame *f)
{
    if (f->now.clock >= FIFTY_MOVES && !f->now.checked)
        return true;
    return f->now.reversible >= 4 && repetitions(&f->now, 1);
}

/* What the threats of the position just evaluated take from the margin above beta. */
INLINE int16_t safety_bonus(void)
{
    int16_t bonus = greatest_threat > 1 ? 0 : greatest_threat ? THREAT_MARGIN : THREAT_MARGIN + SAFE_MARGIN / 2;
    int8_t spoils = greatest_gain - greatest_threat - 1;
    return spoils > 0 ? bonus + SPOILS_MARGIN * spoils : bonus;
}

INLINE int16_t enter(frame *f)
{
    if ((uint8_t)++found.nodes % NODES_BETWEEN_POLLS == 0 && must_stop())
        is_stopped = true;
    if (is_drawn(f))
        return 0;
    if (f->next > &move_stack[MOVE_STACK_SIZE - UNCHECKED_MOVES]) {
        lacked_room |= f->depth > 0;
        return evaluate(&f->now);
    }
    /* With no frame left for a move, all that can still be seen is a mate. */
    if (ply == last_ply && !f->now.checked)
        return evaluate(&f->now);
    /* No mate from here can be quicker than one that is known. */
    if (f->alpha >= MATE - ply - 1)
        return f->alpha;
    int8_t depth = f->depth;
#if TABLE_HAS_SCORES
    if (depth > 0 && is_scout(f)) {
        int16_t known = recall_score(&f->now, depth + f->now.checked, f->beta);
        if (known != NO_SCORE)
            return known;
    }
#endif
    if (f->now.checked)
        return try_all_moves(f, 0);

    bool may_prune = is_scout(f) && depth <= 2 * ply && !is_mate_score(f->beta) && us->officer_count;
    int16_t hopeless = -INFINITE, safe = INFINITE;
    if (depth <= 0) {
        hopeless = f->alpha;
        safe = f->beta;
    } else if (may_prune) {
        if (depth == 1)
            hopeless = f->alpha - HOPELESS_MARGIN;
        safe = f->beta + SAFE_MARGIN * depth + THREAT_MARGIN;
    }
    if (!is_late_ending(&f->now)) {
        int16_t guess = estimate(&f->now);
        if (guess - ESTIMATE_HIGH >= safe)
            return f->beta;
        if (guess + ESTIMATE_LOW <= hopeless)
            return try_captures(f, guess + ESTIMATE_CREDIT, false);
    }

    int16_t standing = evaluate(&f->now);
    if (depth > 0 && may_prune)
        safe -= safety_bonus();
    if (standing >= safe)
        return f->beta;
    if (depth <= 0 || standing <= hopeless)
        return try_captures(f, standing, true);
    /* The null move pays only at depths that an Uno seldom reaches. */
    if (!SAVES_FLASH && may_prune && depth >= 4 && standing >= f->beta && f[-1].stage != PASSING) {
        f[1].now = f->now;
        f->late = make_null(&f[1].now);
        f->stage = PASSING;
        f->left = 0;
        return descend(f, depth - 3 - depth / 4, f->alpha, f->beta);
    }
    return try_all_moves(f, standing);
}

/* Puts the root's move in hand first, and keeps the order of the others. */
static void prefer(frame *root)
{
    move *place = root->next - 1, best = *place;
    for (; place != game_moves(); place--)
        place[0] = place[-1];
    found.best = *place = best;
}

INLINE int16_t resume(frame *f, int16_t score)
{
    if (!SAVES_FLASH && f->stage == PASSING) {
        unmake_null(f->late);
        return is_stopped || score >= f->beta ? f->beta : try_all_moves(f, evaluate(&f->now));
    }
    bool is_better = score > f->alpha && !is_stopped;
    if (is_better && f->stage == REDUCED) {
        f->stage = SCOUTING;
        return descend(f, f->depth - 1, f->alpha, f->alpha + 1);
    }
    if (is_better && f->stage == SCOUTING && !is_scout(f)) {
        /* The time may run out before it is known how much better. */
        if (!ply)
            found.best = f->next[-1];
        f->stage = IN_FULL;
        return descend(f, f->depth - 1, f->alpha, f->beta);
    }
    unmake();
    if (is_stopped)
        return f->alpha;
    if (is_better) {
        move best = f->next[-1];
        f->alpha = score;
        if (!ply) {
            prefer(f);
            found.score = score;
        } else if (f->depth > (TABLE_HAS_SCORES || !is_scout(f) ? 0 : 1)) {
            remember_move(&f->now, best);
        }
        if (score >= f->beta) {
            if (f->depth > 0 && !f->now.checked && !(best.from & SPECIAL) && board[best.to] == EMPTY)
                add_killer(ply, best);
#if TABLE_HAS_SCORES
            if (f->depth > 0 && !is_mate_score(score))
                remember_score(&f->now, f->depth, score, AT_LEAST);
#endif
            return score;
        }
    } else if (!ply) {
        found.best = *game_moves();
    }
    return try_next_move(f, false);
}

INLINE int16_t search(frame *f)
{
    int16_t score = try_next_move(f, true);
    for (;;) {
        if (score == DESCEND) {
            ply++;
            score = enter(++f);
        } else if (ply) {
            ply--;
            score = resume(--f, -score);
        } else {
            return score;
        }
    }
}

APART int16_t search_root(frame *root, uint8_t count, int8_t depth, int16_t alpha, int16_t beta)
{
    root->next = game_moves();
    root->alpha = alpha;
    root->beta = beta;
    root->left = count;
    root->late = -1;
    root->depth = depth;
    return search(root);
}

APART void order_root(frame *root, uint8_t count)
{
    root->now = position;
    evaluate(&root->now);
    selection choice;
    choose_all(&choice, &root->now);
    move *first = game_moves();
    select_moves(&choice, &position, first, first + count);
    found = (findings){*first, 0, 0, 0};
}

void think(uint8_t count, int8_t most_depth, uint8_t variety)
{
    uint8_t frame_count = frames_that_fit(sizeof(frame), MAX_PLIES + 1);
    frame frames[frame_count];
    last_ply = frame_count - 1;
    is_stopped = false;
    root_variety = variety;
    forget_killers();
    order_root(frames, count);
    for (int8_t depth = 1; depth <= most_depth && depth <= MAX_PLIES; depth++) {
        /* Such an iteration still helps, since it prunes less. */
        lacked_room = depth > (int8_t)last_ply;
        /* A narrow window round the last score saves work. If the score falls outside, that side is opened. */
        int16_t alpha = -INFINITE, beta = INFINITE;
        if (depth > 2 && !is_mate_score(found.score)) {
            alpha = found.score - WINDOW;
            beta = found.score + WINDOW;
        }
        for (int16_t step = 4 * WINDOW;; step = step > 600 ? INFINITE : 4 * step) {
            int16_t score = search_root(frames, count, depth, alpha, beta);
            if (is_stopped)
                return;
            if (score <= alpha)
                alpha = step == INFINITE ? -step : alpha - step;
            else if (score >= beta)
                beta = step == INFINITE ? step : beta + step;
            else
                break;
        }
        if (!lacked_room) {
            found.depth = depth;
            depth_finished();
        }
        if (found.score >= MATE - depth)
            break;
    }
}
