/* Words in and out, through player_read and player_write. Input is taken a word at a time, because a line of UCI
 * moves can be longer than the RAM. */
#ifndef TEXT_H
#define TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "flash.h"

/* The tuner and the fuzzer build the player for the host. */
#ifndef __AVR__
#include <strings.h>
#define PSTR(text) (text)
#define strcasecmp_P strcasecmp
#define strchr_P strchr
#endif

enum { WORD_SIZE = 12 };

/* The last word read, cut short if it is too long. */
extern char word[WORD_SIZE];

/* Skips what is left of the line. */
void end_line(void);

/* Waits for the first word of the next line that has one. */
void begin_line(void);

/* Reads the next word of the line. Returns false, with `word` empty, at its end. */
bool read_word(void);

/* Adds the other words of the line to `word`, without the spaces. */
void join_words(void);

/* Reads a word as a number. What is negative or no number gives 0. */
uint32_t read_number(void);

/* Reads up to the end of the line or the word "moves". Returns false if that does not fit `size` bytes. */
bool read_fen_text(char *text, uint8_t size);

/* The first byte of a line that has begun to arrive, which stays unread, or else -1. */
int waiting_line(void);

/* Whether `word` is `text`, which is in flash, in either case. */
bool word_is(const char *text);

#define WORD_IS(text) word_is(PSTR(text))
#define SAY(text) say(PSTR(text))

/* `text` and `label` are in flash. */
void say(const char *text);
void say_number(const char *label, int32_t number);
void say_from_ram(const char *text);

#endif
