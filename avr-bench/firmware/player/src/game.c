#include "game.h"

#include <string.h>

#include "fen.h"
#include "status.h"

summary position;
uint16_t move_number;

/* The game's latest moves lie at the foot of the move stack. They are many only after a long run without a capture,
 * which mostly comes in an endgame, when the lists of moves above them are short. */
static uint8_t trail_length;

static struct undoing {
    uint8_t victim;
    uint8_t castling_rights;
    square passed_square;
    uint8_t clock;
    uint8_t reversible : 7;
    bool is_own : 1;
} recent[UNDO_PLIES];
static uint8_t recent_count, recent_end;

static const char start_fen[] IN_FLASH = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
static const char letters[] IN_FLASH = "PNBRQK";
static const char right_letters[] IN_FLASH = "KQkq";

move *game_moves(void)
{
    /* The search's line goes on from the game's moves. */
    return move_stack + trail_length + MAX_PLIES;
}

static void set_trail_length(uint8_t length)
{
    trail_length = length;
    trail_end = move_stack + length;
}

char *fen_space(void)
{
    return (char *)game_moves();
}

char letter_of_man(uint8_t man)
{
    return FLASH_BYTE(letters[kind_number(man)]) + (man & BLACK ? 'a' - 'A' : 0);
}

static char *write_number(char *text, uint16_t number)
{
    if (number >= 10)
        text = write_number(text, number / 10);
    *text = '0' + number % 10;
    return text + 1;
}

void write_fen(char *text)
{
    for (int8_t rank = RANK_8; rank >= RANK_1; rank += SOUTH) {
        for (uint8_t file = 0; file < 8; file++) {
            if (board[rank + file] != EMPTY)
                *text++ = letter_of_man(board[rank + file]);
            else if (file && board[rank + file - 1] == EMPTY)
                text[-1]++;
            else
                *text++ = '1';
        }
        *text++ = rank ? '/' : ' ';
    }
    *text++ = us == &white ? 'w' : 'b';
    *text++ = ' ';
    for (uint8_t right = 0; right < 4; right++)
        if (castling_rights & 1 << right)
            *text++ = FLASH_BYTE(right_letters[right]);
    if (!castling_rights)
        *text++ = '-';
    *text++ = ' ';
    if (passed_square == NOWHERE) {
        *text++ = '-';
    } else {
        *text++ = 'a' + FILE_OF(passed_square);
        *text++ = '1' + passed_square / NORTH;
    }
    *text++ = ' ';
    text = write_number(text, position.clock);
    *text++ = ' ';
    *write_number(text, move_number) = '\0';
}

/* The number in a field of a well-formed FEN, counted from 0, or 0 if the field is missing. */
static uint16_t counter_in(const char *fen, uint8_t field)
{
    uint16_t number = 0;
    while (*fen == ' ')
        fen++;
    for (; *fen; fen++) {
        if (*fen == ' ')
            field -= fen[1] != ' ';
        else if (field == 0 && number < 1000)
            number = 10 * number + *fen - '0';
    }
    return number;
}

static void start_game(uint16_t clock, uint16_t number)
{
    set_trail_length(0);
    recent_count = 0;
    move_number = number ? number : 1;
    position.clock = clock < FIFTY_MOVES ? clock : FIFTY_MOVES;
    position.reversible = 0;
    summarise(&position);
}

void new_game(void)
{
    char *fen = fen_space();
    for (uint8_t i = 0; i < sizeof start_fen; i++)
        fen[i] = FLASH_BYTE(start_fen[i]);
    read_fen(fen);
    start_game(0, 1);
}

uint8_t set_up(const char *fen)
{
    char *before = fen_space() + FEN_SIZE;
    write_fen(before);
    uint8_t result = read_fen(fen);
    if (result == ENGINE_DONE)
        start_game(counter_in(fen, 4), counter_in(fen, 5));
    else
        read_fen(before);
    return result;
}

move *list_moves(void)
{
    move *end = legal_moves(game_moves());
    if (status == ENGINE_DONE)
        return end;
    /* The stack holds the 218 moves that a position can have, but only without the game's moves. */
    status = ENGINE_DONE;
    set_trail_length(0);
    position.reversible = recent_count = 0;
    return legal_moves(game_moves());
}

/* Keeps the moves that the oldest position within reach of undo needs to see a repetition. */
static void trim_trail(void)
{
    uint8_t needed = recent_count + recent[(uint8_t)(recent_end - recent_count) % UNDO_PLIES].reversible;
    memmove(move_stack, trail_end - needed, needed * sizeof(move));
    set_trail_length(needed);
}

static bool can_take_en_passant(void)
{
    if (passed_square == NOWHERE)
        return false;
    const move *end = list_moves();
    for (const move *m = game_moves(); m != end; m++)
        if (m->from & SPECIAL && m->to == passed_square)
            return true;
    return false;
}

void play_in_game(move m, bool is_own)
{
    bool had_a_right = can_take_en_passant();
    struct undoing *entry = &recent[recent_end++ % UNDO_PLIES];
    PIN(entry);
    entry->victim = board[TARGET(m)];
    entry->castling_rights = castling_rights;
    entry->passed_square = passed_square;
    entry->clock = position.clock;
    entry->reversible = position.reversible;
    entry->is_own = is_own;
    recent_count += recent_count < UNDO_PLIES;
    move_number += us == &black;
    make(&position, m);
    commit_move();
    /* The search takes every passed square for a right, but the rules count only one that can be used. */
    if (!had_a_right && !position.reversible && position.clock && castling_rights == entry->castling_rights)
        position.reversible = 1;
    trim_trail();
}

bool undo_in_game(move *undone, bool *was_own)
{
    if (!recent_count)
        return false;
    recent_count--;
    set_trail_length(trail_length - 1);
    const struct undoing *entry = &recent[--recent_end % UNDO_PLIES];
    PIN(entry);
    *undone = *trail_end;
    *was_own = entry->is_own;
    take_back_committed(&(record){*undone, entry->victim, entry->castling_rights, entry->passed_square});
    move_number -= us == &black;
    position.clock = entry->clock;
    position.reversible = entry->reversible;
    summarise(&position);
    return true;
}

/* No mate is possible with one knight alone, or with only bishops that all stand on one colour. */
static bool lacks_mating_material(void)
{
    uint8_t kinds = 0, colours = 0;
    for (square at = A1; at <= H8; at = (at + 9) & ~8) {
        kinds |= board[at] & (KINDS & ~KING);
        if (board[at] & BISHOP)
            colours |= 1 << (at / NORTH + at) % 2;
    }
    return kinds == KNIGHT ? position.phase == 1 : (kinds & ~BISHOP) == 0 && colours != 3;
}

enum ending game_ending(void)
{
    move *end = list_moves();
    if (end == game_moves())
        return position.checked ? CHECKMATE : STALEMATE;
    if (lacks_mating_material())
        return INSUFFICIENT_MATERIAL;
    if (position.clock >= FIFTY_MOVES)
        return FIFTY_MOVE_RULE;
    return repetitions(&position, 2) == 2 ? REPETITION : IN_PLAY;
}
