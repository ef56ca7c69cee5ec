#include "search.h"

#include "attacks.h"
#include "candidates.h"
#include "evaluate.h"
#include "game.h"
#include "order.h"
#include "ram.h"
#include "status.h"
#include "table.h"

enum { INFINITE = MATE + 1, NODES_BETWEEN_POLLS = 8 };

/* Margins in centipawns: what a capture, or a ply of quiet moves, may gain beyond the plain count. */
enum { CAPTURE_MARGIN = 60, STANDING_MARGIN = 70, QUIET_MARGIN = 90, LAST_PLY_MARGIN = 35 };

findings found;
static bool stopped;

/* Both searches give a score at or beyond a bound when the true one lies outside. Lists start at `first`. */
static int16_t search(move *first, int8_t depth, int16_t alpha, int16_t beta);
static int16_t quiesce(move *first, int16_t alpha, int16_t beta);

/* The score of the move just made, for the side that made it. */
INLINE int16_t reply(move *first, int8_t depth, int16_t alpha, int16_t beta)
{
    return -(depth > 0 || now->checked ? search(first, depth, -beta, -alpha) : quiesce(first, -beta, -alpha));
}

static void count_node(void)
{
    if ((uint8_t)++found.nodes % NODES_BETWEEN_POLLS == 0 && !stopped)
        stopped = must_stop();
}

static bool can_go_deeper(const move *first)
{
    return ply < MAX_PLIES && first < &move_stack[MOVE_STACK_SIZE - MOST_CAPTURES] && stack_has_room();
}

/* One repetition counts as a draw: whoever could do better would have done so the first time. */
static bool is_drawn(move *spare)
{
    if (now->clock < 4)
        return false;
    if (now->clock < FIFTY_MOVES)
        return repetitions();
    bool is_mate = now->checked && can_go_deeper(spare) && is_mated(spare) && status == ENGINE_DONE;
    status = ENGINE_DONE;
    return !is_mate;
}

static int16_t quiesce(move *first, int16_t alpha, int16_t beta)
{
    count_node();
    if (is_drawn(first))
        return 0;
    int16_t standing = evaluate(alpha, beta);
    if (standing >= beta || !can_go_deeper(first))
        return standing;
    move *end = list_captures(first, alpha - standing - CAPTURE_MARGIN);
    if (standing > alpha)
        alpha = standing;
    for (; first != end && alpha < beta && !stopped; first++) {
        make(*first);
        int16_t score = is_attacked(them->king, us) ? alpha : reply(end, 0, alpha, beta);
        unmake();
        if (score > alpha)
            alpha = score;
    }
    return alpha;
}

/* Whether a quiet move near the leaves is too small to lift the standing score by `needed`. */
static bool is_futile(move m, int8_t depth, int16_t needed)
{
    if (depth > 3 || m.from & SPECIAL)
        return false;
    if (board[m.from] & PAWN) {
        if ((us == &white ? m.to : m.to ^ RANK_8) >= RANK_7 + SOUTH)
            return false;
    } else if (depth < 3 && needed > -LAST_PLY_MARGIN) {
        const uint8_t *ahead = &board[m.to] + us->forward;
        if (ahead[WEST] == (them->colour | PAWN) || ahead[EAST] == (them->colour | PAWN))
            return true;
    }
    return gain_of(m) + LAST_PLY_MARGIN + QUIET_MARGIN * (depth - 1) <= needed;
}

/* Whether the position holds `beta` without a move. Pawn endings are left out, since there a move may be a burden. */
INLINE bool holds_without_moving(move *first, int8_t depth, int16_t standing, int16_t beta)
{
    if (standing < beta || beta <= -LEAST_MATE || !us->officer_count || !them->officer_count)
        return false;
    if (depth <= 3 && standing - STANDING_MARGIN * depth >= beta)
        return true;
    if (depth < 2)
        return false;
    square passed = make_null();
    int16_t score = reply(first, depth - 3 - depth / 6, beta - 1, beta);
    unmake_null(passed);
    return score >= beta;
}

INLINE bool is_mate_score(int16_t score)
{
    return score >= LEAST_MATE || score <= -LEAST_MATE;
}

static int16_t search(move *first, int8_t depth, int16_t alpha, int16_t beta)
{
    count_node();
    if (ply && is_drawn(first))
        return 0;
    if (!can_go_deeper(first))
        return evaluate(alpha, beta);
    int16_t standing = INFINITE; /* so that nothing is futile in check, or at the root */
    if (now->checked)
        depth = depth > 0 ? depth + 1 : 1;
    bool is_scout = alpha + 1 == beta;
    if (is_scout && recall_score(depth, beta) != NO_SCORE)
        return recall_score(depth, beta);
    if (ply && !now->checked) {
        standing = evaluate(alpha - QUIET_MARGIN, beta + QUIET_MARGIN);
        if (is_scout && holds_without_moving(first, depth, standing, beta))
            return beta;
    }

    move *end = legal_moves(first);
    if (status != ENGINE_DONE) {
        status = ENGINE_DONE;
        return quiesce(first, alpha, beta);
    }
    if (end == first)
        return now->checked ? ply - MATE : 0;

    /* Moves from `late` on are guessed to be poor: they may be left out, or searched less deeply at first. */
    move best = ply ? recall_move() : found.best;
    uint8_t count = end - first, late = order_moves(first, end, best) - first;
    bool has_found_checks = now->checked;
    bound kind = AT_MOST;
    for (uint8_t i = 0; i < count; i++) {
        if (i == late && !has_found_checks) {
            late = checks_first(first + i, end) - first;
            has_found_checks = true;
        }
        int8_t reduction = 0;
        if (i >= late && !now->checked) {
            if (depth >= 3 && i < late + 4)
                best_placement_first(first + i, end);
            if (alpha < LEAST_MATE && is_futile(first[i], depth, alpha - standing))
                continue;
            if (depth >= 3 && i >= 3)
                reduction = 1 + (is_scout && depth >= 4 && i >= 8);
        }
        make(first[i]);
        int16_t score = alpha + 1;
        if (reduction)
            score = reply(end, depth - 1 - reduction, alpha, alpha + 1);
        if (score > alpha && i && !is_scout)
            score = reply(end, depth - 1, alpha, alpha + 1);
        if (score > alpha)
            score = reply(end, depth - 1, alpha, beta);
        unmake();
        if (stopped)
            return alpha;
        if (score <= alpha)
            continue;
        alpha = score;
        best = first[i];
        kind = EXACTLY;
        if (!ply) {
            found.best = best;
            found.score = score;
        }
        if (score >= beta) {
            if (!(best.from & SPECIAL) && board[best.to] == EMPTY)
                add_killer(best);
            kind = AT_LEAST;
            break;
        }
    }
    /* A mate's score depends on the ply, so only its move is kept. */
    remember(best, is_mate_score(alpha) && TABLE_HAS_SCORES ? 0 : depth, alpha, kind);
    return alpha;
}

void think(int8_t most_depth)
{
    move *end = list_moves();
    order_moves(game_moves(), end, recall_move());
    found = (findings){*game_moves(), 0, 0, 0};
    stopped = false;
    forget_killers();
    while (found.depth < most_depth && found.depth < MAX_PLIES) {
        search(game_moves(), found.depth + 1, -INFINITE, INFINITE);
        if (stopped)
            break;
        found.depth++;
        depth_finished();
        if (found.score >= MATE - found.depth)
            break;
    }
}
