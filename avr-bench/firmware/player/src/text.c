#include "text.h"

#include "player.h"

char word[WORD_SIZE];
static int unread = -1;
static bool is_in_line;

/* Gives 0 at the end of the line. Terminals end lines with CR, LF or both. */
static char next_byte(void)
{
    if (!is_in_line)
        return 0;
    uint8_t byte = unread >= 0 ? unread : player_read(true);
    unread = -1;
    is_in_line = byte != '\n' && byte != '\r';
    return !is_in_line ? 0 : byte < ' ' ? ' ' : byte;
}

void end_line(void)
{
    while (next_byte())
        continue;
}

bool read_word(void)
{
    uint8_t length = 0;
    for (char byte; (byte = next_byte()) && (byte != ' ' || !length);)
        if (byte != ' ' && length < WORD_SIZE - 1)
            word[length++] = byte;
    word[length] = '\0';
    return length;
}

void join_words(void)
{
    uint8_t length = strlen(word);
    for (char byte; (byte = next_byte());)
        if (byte != ' ' && length < WORD_SIZE - 1)
            word[length++] = byte;
    word[length] = '\0';
}

bool word_is(const char *text)
{
    return strcasecmp_P(word, text) == 0;
}

void begin_line(void)
{
    do
        is_in_line = true;
    while (!read_word());
}

uint32_t read_number(void)
{
    read_word();
    uint32_t number = 0;
    for (const char *digit = word; *digit >= '0' && *digit <= '9' && number < 100000000; digit++)
        number = 10 * number + *digit - '0';
    return number;
}

bool read_fen_text(char *text, uint8_t size)
{
    uint8_t length = 0;
    char byte;
    /* No FEN has an "m". */
    while ((byte = next_byte()) && byte != 'm' && length < size - 1)
        text[length++] = byte;
    text[length] = '\0';
    if (byte == 'm')
        return read_word() && WORD_IS("oves");
    return !byte;
}

int waiting_line(void)
{
    while (unread <= ' ')
        if ((unread = player_read(false)) < 0)
            break;
    return unread;
}

void say(const char *text)
{
    for (char byte; (byte = FLASH_BYTE(*text)); text++) {
        if (byte == '\n')
            player_write('\r');
        player_write(byte);
    }
}

void say_from_ram(const char *text)
{
    while (*text)
        player_write(*text++);
}

void say_number(const char *label, int32_t number)
{
    char digits[12], *first = &digits[sizeof digits - 1];
    *first = '\0';
    uint32_t size = number < 0 ? -number : number;
    do
        *--first = '0' + size % 10;
    while (size /= 10);
    if (number < 0)
        *--first = '-';
    say(label);
    say_from_ram(first);
}
