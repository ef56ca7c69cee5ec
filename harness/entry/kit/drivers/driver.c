/* Makes a program of validate_boards, in C or C++: cc -O2 -I. driver.c mine.c && ./a.out boards.txt
 * When the judge sets BOARDJUDGE_CALLS, it answers the judge's timed calls instead. */
#undef main
#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE /* An entry may ask for -std=c11, which hides fdopen. */
#endif
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "boardjudge.h"

enum { BATCH = 50000, PADDING = 64, ROW = 50, TABLE = 64 };

static void *checked(void *result, const char *what) {
    if (!result || result == MAP_FAILED) {
        perror(what);
        exit(EXIT_FAILURE);
    }
    return result;
}

static int answer_calls(const char *setting) {
    int memory_fd, go, done;
    size_t size;
    if (sscanf(setting, "%d %d %d %zu", &memory_fd, &go, &done, &size) != 4) return EXIT_FAILURE;
    char *memory = (char *)checked(mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, memory_fd, 0), "mmap");
    memset(memory, 0, size); /* No page is first touched on the clock. */
    volatile uint64_t *header = (volatile uint64_t *)memory;
    header[0] = (uintptr_t)memory;
    for (char byte = 0; write(done, &byte, 1) == 1 && read(go, &byte, 1) == 1;)
        validate_boards((const struct board *)(memory + TABLE), header[1], memory + header[2]);
    return EXIT_SUCCESS;
}

/* The whole file, followed by NULs. */
static char *read_all(FILE *file, size_t *size) {
    char *text = NULL;
    size_t room = 1 << 19;
    *size = 0;
    do {
        room *= 2;
        text = (char *)checked(realloc(text, room + PADDING), "realloc");
        *size += fread(text + *size, 1, room - *size, file);
    } while (*size == room);
    memset(text + *size, 0, PADDING);
    return text;
}

/* valgrind counts the instructions inside the function of this name. Its pointer keeps it from being inlined. */
#ifdef __cplusplus
extern "C"
#endif
void boardjudge_call(const struct board *boards, size_t count, char *answers) {
    validate_boards(boards, count, answers);
    __asm__ volatile("");
}
static void (*volatile call)(const struct board *, size_t, char *) = boardjudge_call;

#ifdef __SANITIZE_ADDRESS__
/* Gives the function just the memory that it is promised, so that the sanitizer sees any step outside it. */
static void call_on_copies(const struct board *boards, size_t count, char *answers) {
    struct board *copies = (struct board *)checked(malloc(count * sizeof *copies), "malloc");
    char *own_answers = (char *)checked(calloc(count, 1), "calloc");
    for (size_t at = 0; at < count; at++) {
        size_t length = boards[at].length;
        char *line = (char *)checked(malloc(length < PADDING ? (size_t)PADDING : length + 1), "malloc");
        copies[at].line = (char *)memcpy(line, boards[at].line, length + 1);
        copies[at].length = length;
    }
    call(copies, count, own_answers);
    memcpy(answers, own_answers, count);
    for (size_t at = 0; at < count; at++) free((void *)copies[at].line);
    free(own_answers);
    free(copies);
}
#define call call_on_copies
#endif

/* `sizes` lists the sizes of the calls, and is gone through again and again. `rest` is where the next one starts. */
static size_t next_size(const char *sizes, char **rest) {
    size_t size = strtoul(*rest, rest, 10);
    if (!size) size = strtoul(sizes, rest, 10);
    return size && size < BATCH ? size : (size_t)BATCH;
}

static int answer_file(FILE *in, const char *sizes) {
    /* What the function prints goes to stderr, so that it is not taken for answers. */
    FILE *out = (FILE *)checked(fdopen(dup(STDOUT_FILENO), "w"), "stdout");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    size_t size, written = 0;
    char *text = read_all(in, &size), *line = text, *rest = (char *)sizes;
    struct board *boards = (struct board *)checked(malloc(BATCH * sizeof *boards), "malloc");
    char *answers = (char *)checked(malloc(BATCH), "malloc");
    clock_t spent = 0;
    while (line < text + size) {
        size_t count = 0, batch = next_size(sizes, &rest);
        for (; count < batch && line < text + size; count++) {
            char *end = (char *)memchr(line, '\n', text + size - line);
            if (!end) end = text + size;
            boards[count].line = line;
            boards[count].length = end - line - (end > line && end[-1] == '\r');
            line[boards[count].length] = 0;
            line = end + 1;
        }
        memset(answers, 0, count);
        clock_t start = clock();
        call(boards, count, answers);
        spent += clock() - start;
        for (size_t at = 0; at < count; at++) {
            char answer = answers[at];
            putc(answer == 'I' || answer == 'V' || answer == 'C' ? answer : '?', out);
            if (++written % ROW == 0) putc('\n', out);
        }
        fflush(out);
    }
    fprintf(out, "%sTime To Validate = %.6f seconds\n", written % ROW ? "\n" : "", (double)spent / CLOCKS_PER_SEC);
    free(answers);
    free(boards);
    free(text);
    return fclose(out) ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int count, char **words) {
    const char *calls = getenv("BOARDJUDGE_CALLS"), *batch = getenv("BOARDJUDGE_BATCH");
    if (calls) return answer_calls(calls);
    FILE *in = count > 1 ? (FILE *)checked(fopen(words[1], "rb"), words[1]) : stdin;
    return answer_file(in, batch ? batch : "");
}
