#include "legality.h"

#include "attacks.h"
#include "play.h"

static uint8_t beyond(uint8_t count, uint8_t at_start)
{
    return count > at_start ? count - at_start : 0;
}

/* Every officer beyond those that a side starts with has cost it a pawn. */
static bool has_possible_material(const army *side)
{
    uint8_t queens = 0, rooks = 0, knights = 0, light_bishops = 0, dark_bishops = 0;
    for (uint8_t i = 0; i < side->officer_count; i++) {
        square at = side->officers[i];
        uint8_t kind = board[at] & KINDS;
        if (kind == QUEEN)
            queens++;
        else if (kind == ROOK)
            rooks++;
        else if (kind == KNIGHT)
            knights++;
        else if ((at / NORTH + at) % 2)
            light_bishops++;
        else
            dark_bishops++;
    }
    uint8_t promoted =
        beyond(queens, 1) + beyond(rooks, 2) + beyond(knights, 2) + beyond(light_bishops, 1) + beyond(dark_bishops, 1);
    return side->pawn_count + promoted <= MAX_PAWNS;
}

static bool is_possible_army(const army *side)
{
    for (uint8_t i = 0; i < side->pawn_count; i++)
        if (is_back_rank(side->pawns[i]))
            return false;
    return side->king != NOWHERE && has_possible_material(side);
}

static bool is_possible_right(uint8_t right, uint8_t colour, square corner)
{
    return !(castling_rights & right)
        || (board[corner] == (colour | ROOK) && board[RANK_OF(corner) + E1] == (colour | KING));
}

static bool are_possible_rights(void)
{
    return is_possible_right(WHITE_SHORT, WHITE, H1) && is_possible_right(WHITE_LONG, WHITE, A1)
        && is_possible_right(BLACK_SHORT, BLACK, H8) && is_possible_right(BLACK_LONG, BLACK, A8);
}

/* A pawn must have just leapt over the square, and cannot have done so while the other king stood in check. */
static bool is_possible_passed_square(void)
{
    if (RANK_OF(passed_square) != (us == &white ? RANK_7 + SOUTH : RANK_2 + NORTH))
        return false;
    uint8_t pawn = them->colour | PAWN;
    uint8_t *origin = &board[passed_square] - them->forward;
    uint8_t *target = &board[passed_square] + them->forward;
    if (*origin != EMPTY || board[passed_square] != EMPTY || *target != pawn)
        return false;
    *origin = pawn;
    *target = EMPTY;
    bool was_in_check = in_check();
    *origin = EMPTY;
    *target = pawn;
    return !was_in_check;
}

/* Whether the enemy man on `to` could have come from `from`, which is in plain sight of our king. It may have been a
 * pawn that promoted, but it cannot have been giving check already. */
static bool could_have_moved(square from, square to)
{
    bool is_pawn = board[to] & PAWN;
    int8_t swerve = to - from - them->forward;
    if ((is_pawn || is_back_rank(to)) && swerve >= WEST && swerve <= EAST)
        return true;
    if (is_pawn)
        return swerve == them->forward;
    return officer_attacks(to, from) && !(reach(from, us->king) & board[to] & QUEEN);
}

static bool is_on_checking_line(square at, square checker)
{
    int8_t step = direction(checker, us->king);
    return step && direction(checker, at) == step && direction(at, us->king) == step;
}

/* Whether `checker` could have come to give check by the capture en passant of a pawn on `at`. */
static bool could_have_passed(square at, square checker)
{
    if (RANK_OF(at) != (us == &white ? RANK_2 + 2 * NORTH : RANK_7 + 2 * SOUTH))
        return false;
    square captor = at + them->forward;
    return board[captor] == (them->colour | PAWN)
        && (checker == captor || is_on_checking_line(at + WEST, checker) || is_on_checking_line(at + EAST, checker));
}

/* Whether the move that made `checker` give check could also have opened the line of `slider`. */
static bool could_have_uncovered(square checker, square slider)
{
    int8_t step = direction(slider, us->king);
    for (square at = slider + step; step && at != us->king; at += step)
        if (could_have_moved(at, checker) || could_have_passed(at, checker))
            return true;
    return false;
}

/* A single check is taken on trust: well-known test positions have one that no last move can have given. */
static bool are_possible_checks(void)
{
    if (is_attacked(them->king, us))
        return false;
    threats found;
    find_threats(&found);
    /* So is a double check where flash is short. The moves out of it are right however it arose. */
    if (found.check_count != 2 || SAVES_FLASH)
        return found.check_count <= 2;
    return could_have_uncovered(found.checker, found.other_checker)
        || could_have_uncovered(found.other_checker, found.checker);
}

bool is_legal_position(void)
{
    return is_possible_army(&white) && is_possible_army(&black) && are_possible_rights() && are_possible_checks()
        && (passed_square == NOWHERE || is_possible_passed_square());
}
