/* Tests an entry against the kit's samples. It is standard C, so any compiler will do. In the kit's folder, run one of:
 *
 *     cc -O2 -I. test.c mine.c -o samples && ./samples
 *     c++ -O2 -std=c++20 -I. -x c++ test.c mine.cpp -o samples && ./samples
 *     cl /O2 /I. /Fesamples test.c mine.c && samples
 *
 * With -DFIRMWARE it calls the AVR's `validate`. With -DPIPED it calls nothing, and reads answers from standard input. */
#define _CRT_SECURE_NO_WARNINGS
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "boardjudge.h"

enum { PADDING = 64, SHOWN = 3 };

static void *checked(void *result, const char *what) {
    if (!result) {
        perror(what);
        exit(2);
    }
    return result;
}

/* The whole file, followed by PADDING zeros. */
static char *read_all(FILE *file, size_t *size) {
    enum { STEP = 1 << 16 };
    char *text = NULL;
    size_t got = STEP;
    for (*size = 0; got == STEP; *size += got) {
        text = (char *)checked(realloc(text, *size + STEP + PADDING), "memory");
        got = fread(text + *size, 1, STEP, file);
    }
    memset(text + *size, 0, PADDING);
    return text;
}

static char *read_file(const char *name, size_t *size) {
    FILE *file = (FILE *)checked(fopen(name, "rb"), name);
    char *text = read_all(file, size);
    fclose(file);
    return text;
}

/* Cuts the text into lines, and returns their number. */
static size_t split(char *text, size_t size, struct board *boards) {
    size_t count = 0;
    for (char *line = text; line < text + size; count++) {
        char *end = (char *)memchr(line, '\n', size - (size_t)(line - text));
        size_t length = (size_t)((end ? end : text + size) - line);
        size_t kept = length > 0 && line[length - 1] == '\r' ? length - 1 : length;
        line[kept] = '\0';
        boards[count].line = line;
        boards[count].length = kept;
        line += length + 1;
    }
    return count;
}

/* Copies the letters from the lines of the text that hold nothing else, and returns their number. */
static size_t take_letters(char *text, char *letters, size_t most) {
    size_t count = 0;
    for (char *line = strtok(text, "\r\n"); line; line = strtok(NULL, "\r\n")) {
        if (line[strspn(line, "IVC ")] != '\0') continue;
        for (; *line && count < most; line++)
            if (*line != ' ') letters[count++] = *line;
    }
    return count;
}

#if defined PIPED
static void answer(const struct board *boards, size_t count, char *answers) {
    size_t size;
    char *text = read_all(stdin, &size);
    (void)boards;
    take_letters(text, answers, count);
    free(text);
}
#elif defined FIRMWARE
char validate(const char *line, unsigned char length);

static void answer(const struct board *boards, size_t count, char *answers) {
    for (size_t i = 0; i < count; i++)
        answers[i] = validate(boards[i].line, (unsigned char)(boards[i].length < 255 ? boards[i].length : 255));
}
#else
#define answer validate_boards
#endif

static char printable(char byte) { return byte >= ' ' && byte <= '~' ? byte : '?'; }

static void show(struct board board, size_t index, char right, char given) {
    printf("Line %zu of boards.txt is %c, and you said %c.", index + 1, right, printable(given));
    if (board.length != 64) printf(" It has %zu bytes.", board.length);
    for (size_t i = 0; i < board.length; i++) {
        if (i == 0 || (board.length == 64 && i % 8 == 0)) printf("\n    ");
        putchar(printable(board.line[i]));
    }
    printf("\n\n");
}

int main(void) {
    size_t size;
    char *text = read_file("boards.txt", &size);
    struct board *boards = (struct board *)checked(calloc(size + 1, sizeof *boards), "memory");
    size_t count = split(text, size, boards);
    char *key = read_file("answers.txt", &size);
    char *right = (char *)checked(calloc(count + 1, 1), "memory");
    if (count == 0 || take_letters(key, right, count + 1) != count) {
        fputs("answers.txt does not have one answer for each line of boards.txt; get both from the kit again\n", stderr);
        exit(2);
    }

    char *given = (char *)checked(calloc(count, 1), "memory");
    answer(boards, count, given);
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++)
        if (given[i] != right[i] && wrong++ < SHOWN) show(boards[i], i, right[i], given[i]);
    printf("%zu of %zu answers are right.\n", count - wrong, count);

    free(given);
    free(right);
    free(key);
    free(boards);
    free(text);
    return wrong > 0;
}
