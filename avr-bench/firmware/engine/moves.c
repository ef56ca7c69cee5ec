#include "moves.h"

#include "attacks.h"
#include "status.h"

move move_stack[MOVE_STACK_SIZE];
uint8_t status;

/* Room is checked between batches of moves rather than for each move. The largest batch is a central queen's. */
enum { LARGEST_BATCH = 27 };

/* A copy of these routines for each direction is quicker. */
#if SAVES_FLASH
#define UNROLLED static
#else
#define UNROLLED INLINE
#endif

INLINE bool has_room(const move *end)
{
    return end <= &move_stack[MOVE_STACK_SIZE - LARGEST_BATCH];
}

INLINE move *add(move *end, uint8_t from, uint8_t to)
{
    end->from = from;
    end->to = to;
    return end + 1;
}

UNROLLED move *add_leap(move *end, square from, const uint8_t *origin, int8_t leap, uint8_t colour)
{
    return origin[leap] & colour ? end : add(end, from, from + leap);
}

UNROLLED move *add_ray(move *end, square from, const uint8_t *cell, int8_t step, uint8_t colour)
{
    for (cell += step; *cell == EMPTY; cell += step)
        end = add(end, from, SQUARE_OF(cell));
    return *cell & colour ? end : add(end, from, SQUARE_OF(cell));
}

static move *add_officer_moves(move *end)
{
    uint8_t colour = us->colour;
    const square *officer = us->officers;
    for (uint8_t left = us->officer_count; left && has_room(end); left--) {
        square from = *officer++;
        const uint8_t *origin = &board[from];
        uint8_t man = *origin;
        if (man & KNIGHT) {
            end = add_leap(end, from, origin, 2 * NORTH + EAST, colour);
            end = add_leap(end, from, origin, 2 * NORTH + WEST, colour);
            end = add_leap(end, from, origin, NORTH + 2 * EAST, colour);
            end = add_leap(end, from, origin, NORTH + 2 * WEST, colour);
            end = add_leap(end, from, origin, SOUTH + 2 * EAST, colour);
            end = add_leap(end, from, origin, SOUTH + 2 * WEST, colour);
            end = add_leap(end, from, origin, 2 * SOUTH + EAST, colour);
            end = add_leap(end, from, origin, 2 * SOUTH + WEST, colour);
        }
        if (man & BISHOP) {
            end = add_ray(end, from, origin, NORTH + EAST, colour);
            end = add_ray(end, from, origin, NORTH + WEST, colour);
            end = add_ray(end, from, origin, SOUTH + EAST, colour);
            end = add_ray(end, from, origin, SOUTH + WEST, colour);
        }
        if (man & ROOK) {
            end = add_ray(end, from, origin, NORTH, colour);
            end = add_ray(end, from, origin, SOUTH, colour);
            end = add_ray(end, from, origin, EAST, colour);
            end = add_ray(end, from, origin, WEST, colour);
        }
    }
    return end;
}

UNROLLED move *add_pawn_move(move *end, square from, square to, bool promotes)
{
    if (!promotes)
        return add(end, from, to);
    end = add(end, from | SPECIAL, to | TO_QUEEN);
    end = add(end, from | SPECIAL, to | TO_KNIGHT);
    end = add(end, from | SPECIAL, to | TO_ROOK);
    return add(end, from | SPECIAL, to | TO_BISHOP);
}

UNROLLED move *add_pawn_steps(move *end, square from, int8_t forward, bool promotes)
{
    uint8_t enemy = forward == NORTH ? BLACK : WHITE;
    const uint8_t *ahead = &board[from] + forward;
    if (*ahead == EMPTY) {
        end = add_pawn_move(end, from, from + forward, promotes);
        if (!promotes && RANK_OF(from) == (forward == NORTH ? RANK_2 : RANK_7) && ahead[forward] == EMPTY)
            end = add(end, from, from + 2 * forward);
    }
    if ((ahead[WEST] & EDGE) == enemy)
        end = add_pawn_move(end, from, from + forward + WEST, promotes);
    if ((ahead[EAST] & EDGE) == enemy)
        end = add_pawn_move(end, from, from + forward + EAST, promotes);
    return end;
}

static __attribute__((noinline)) move *add_promotions(move *end, square from)
{
    return add_pawn_steps(end, from, us->forward, true);
}

/* Compiled once for each side, so that `forward` is a constant. */
UNROLLED move *add_pawn_moves(move *end, const army *side, int8_t forward)
{
    const square *pawn = side->pawns;
    for (uint8_t left = side->pawn_count; left && has_room(end); left--) {
        square from = *pawn++;
        if (RANK_OF(from) == (forward == NORTH ? RANK_7 : RANK_2))
            end = add_promotions(end, from);
        else
            end = add_pawn_steps(end, from, forward, false);
    }
    return end;
}

/* The moves of officers and pawns that capture on `to` or, if it is empty, step onto it. */
static move *add_arrivals(move *end, square to)
{
    const square *officer = us->officers;
    for (uint8_t left = us->officer_count; left; left--) {
        square from = *officer++;
        if (officer_attacks(from, to))
            end = add(end, from, to);
    }

    int8_t forward = us->forward;
    uint8_t pawn = us->colour | PAWN;
    const uint8_t *behind = &board[to] - forward;
    bool promotes = is_back_rank(to);
    if (board[to] != EMPTY) {
        if (behind[WEST] == pawn)
            end = add_pawn_move(end, SQUARE_OF(behind + WEST), to, promotes);
        if (behind[EAST] == pawn)
            end = add_pawn_move(end, SQUARE_OF(behind + EAST), to, promotes);
    } else if (*behind == pawn) {
        end = add_pawn_move(end, SQUARE_OF(behind), to, promotes);
    } else if (*behind == EMPTY && behind[-forward] == pawn) {
        square from = SQUARE_OF(behind - forward);
        if (RANK_OF(from) == (forward == NORTH ? RANK_2 : RANK_7))
            end = add(end, from, to);
    }
    return end;
}

/* Captures of the checking man, and moves onto the line between it and the king. A knight has no such line. */
static move *add_parries(move *end, square checker)
{
    square king = us->king;
    int8_t step = direction(checker, king);
    for (square to = checker; to != king && has_room(end); to = step ? to + step : king)
        end = add_arrivals(end, to);
    return end;
}

static move *drop_moves_off_pin(move *first, move *end, square pinned)
{
    square king = us->king;
    int8_t line = direction(king, pinned);
    while (first != end) {
        if (ORIGIN(*first) == pinned && direction(king, TARGET(*first)) != line)
            *first = *--end;
        else
            first++;
    }
    return end;
}

/* Two men leave the rank at once, which the pins do not allow for. It is rare enough to be tried out instead. */
static move *add_en_passant(move *end, int8_t side)
{
    const uint8_t *origin = &board[passed_square] - us->forward + side;
    if (*origin != (us->colour | PAWN) || !has_room(end))
        return end;
    move capture = {SQUARE_OF(origin) | SPECIAL, passed_square};
    play(capture);
    bool exposes_king = is_attacked(them->king, us);
    take_back();
    return exposes_king ? end : add(end, capture.from, capture.to);
}

/* For a king that has the right and is not in check. */
static move *add_castling(move *end, int8_t side)
{
    square king = us->king;
    square corner = RANK_OF(king) + (side == EAST ? H1 : A1);
    if (SQUARE_OF(next_obstacle(&board[king], side)) != corner || !has_room(end))
        return end;
    if (is_attacked(king + side, them) || is_attacked(king + 2 * side, them))
        return end;
    return add(end, king | SPECIAL, king + 2 * side);
}

INLINE move *add_castlings(move *end)
{
    /* Black's rights are shifted down to where White's are. */
    uint8_t rights = us == &white ? castling_rights : castling_rights / BLACK_SHORT;
    const uint8_t *king = &board[us->king];
    if (rights & WHITE_SHORT && king[EAST] == EMPTY)
        end = add_castling(end, EAST);
    if (rights & WHITE_LONG && king[WEST] == EMPTY)
        end = add_castling(end, WEST);
    return end;
}

UNROLLED move *add_king_step(move *end, const uint8_t *origin, int8_t step, uint8_t colour)
{
    square from = SQUARE_OF(origin);
    return origin[step] & colour || is_attacked(from + step, them) ? end : add(end, from, from + step);
}

/* Stops adding once the list reaches `enough`. */
static move *add_king_steps(move *end, const move *enough)
{
    uint8_t colour = us->colour;
    uint8_t *origin = &board[us->king];
    /* The king must not shelter the squares behind itself. */
    *origin = EMPTY;
#define TRY(step) if (end != enough) end = add_king_step(end, origin, step, colour)
    TRY(EAST);
    TRY(WEST);
    TRY(NORTH);
    TRY(SOUTH);
    TRY(NORTH + EAST);
    TRY(NORTH + WEST);
    TRY(SOUTH + EAST);
    TRY(SOUTH + WEST);
#undef TRY
    *origin = colour | KING;
    return end;
}

/* Adds all but the king's steps to the list that starts at `first`. */
static move *complete_list(move *first, move *end)
{
    threats found;
    find_threats(&found);
    if (found.check_count == 0) {
        end = add_castlings(end);
        end = add_officer_moves(end);
        end = us == &white ? add_pawn_moves(end, &white, NORTH) : add_pawn_moves(end, &black, SOUTH);
    } else if (found.check_count == 1) {
        end = add_parries(end, found.checker);
    }
    if (passed_square != NOWHERE)
        end = add_en_passant(add_en_passant(end, WEST), EAST);
    if (!has_room(end))
        status = ENGINE_MOVE_STACK_FULL;
    if (status != ENGINE_DONE)
        return first;
    for (uint8_t pin = 0; pin < found.pin_count; pin++)
        end = drop_moves_off_pin(first, end, found.pinned[pin]);
    return end;
}

move *legal_moves(move *first)
{
    return complete_list(first, add_king_steps(first, first + 8));
}

bool is_mated(move *spare)
{
    return add_king_steps(spare, spare + 1) == spare && complete_list(spare, spare) == spare;
}
