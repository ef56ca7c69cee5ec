#include "game.h"

#include <string.h>

#include "fen.h"
#include "status.h"

uint16_t move_number;

/* The keys of earlier positions lie at the foot of the move stack, 16 bits each. They are many only after a long
 * run without a capture, which mostly comes in an endgame, when the lists of moves above them are short. */
static uint8_t key_count;

static struct {
    record undoing;
    uint8_t clock;
} recent[UNDO_PLIES];
static uint8_t recent_count, recent_end;

static const char start_fen[] IN_FLASH = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
static const char letters[] IN_FLASH = "PNBRQK";
static const char right_letters[] IN_FLASH = "KQkq";

move *game_moves(void)
{
    return move_stack + key_count;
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
    text = write_number(text, now->clock);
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
    key_count = recent_count = 0;
    move_number = number ? number : 1;
    summarise(clock < FIFTY_MOVES ? clock : FIFTY_MOVES);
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
    /* The whole stack holds the 218 moves that a position can have, but only without the keys. */
    status = ENGINE_DONE;
    key_count = recent_count = 0;
    return legal_moves(move_stack);
}

/* Keeps the keys that the oldest position within reach of undo could repeat. */
static void drop_old_keys(void)
{
    uint8_t clock = recent[(uint8_t)(recent_end - recent_count) % UNDO_PLIES].clock;
    uint8_t needed = recent_count + (clock < FIFTY_MOVES ? clock : FIFTY_MOVES);
    if (key_count > needed) {
        memmove(move_stack, move_stack + key_count - needed, needed * sizeof(move));
        key_count = needed;
    }
}

void play_in_game(move m)
{
    move_stack[key_count++] = (move){(uint8_t)now->key, (uint8_t)(now->key >> 8)};
    move_number += us == &black;
    make(m);
    uint8_t slot = recent_end++ % UNDO_PLIES;
    recent[slot].undoing = commit_move();
    recent[slot].clock = line[0].clock;
    recent_count += recent_count < UNDO_PLIES;
    drop_old_keys();
    line[0] = *now;
    now = line;
    ply = 0;
}

bool undo_in_game(void)
{
    if (!recent_count)
        return false;
    recent_count--;
    key_count--;
    uint8_t slot = --recent_end % UNDO_PLIES;
    take_back_committed(&recent[slot].undoing);
    move_number -= us == &black;
    summarise(recent[slot].clock);
    return true;
}

uint8_t repetitions(void)
{
    uint8_t count = 0, back = 4, clock = now->clock;
    for (; back <= clock && back <= ply; back += 2)
        count += now[-back].key == now->key;
    move key = {(uint8_t)now->key, (uint8_t)(now->key >> 8)};
    for (uint8_t known = key_count + ply; back <= clock && back <= known; back += 2)
        count += is_same_move(move_stack[known - back], key);
    return count;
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
    return kinds == KNIGHT ? now->phase == 1 : (kinds & ~BISHOP) == 0 && colours != 3;
}

ending game_ending(void)
{
    move *end = list_moves();
    if (end == game_moves())
        return now->checked ? CHECKMATE : STALEMATE;
    if (lacks_mating_material())
        return INSUFFICIENT_MATERIAL;
    if (now->clock >= FIFTY_MOVES)
        return FIFTY_MOVE_RULE;
    return repetitions() >= 2 ? REPETITION : IN_PLAY;
}
