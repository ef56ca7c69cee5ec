/* The output validator: answers INPUT KEY FEEDBACK_FOLDER [CORRECT CHECK FALSE_CHECK MISSED_CHECK] < output.
 * With the points it writes a score. Without them it accepts only a right answer for every board, and no more. */
#define _POSIX_C_SOURCE 200809L
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ACCEPTED = 42, REJECTED = 43 };

static const char LETTERS[] = "IVC";

/* Its place in LETTERS, or -1. */
static int verdict(int byte) {
    const char *found = byte > 0 ? strchr(LETTERS, toupper(byte)) : NULL;
    return found ? (int)(found - LETTERS) : -1;
}

/* A time line or a title has more of other letters than of I, V and C, and not one such letter alone. */
static bool is_text(const unsigned char *line, long length) {
    long answers = 0, others = 0;
    int first = 0;
    bool varied = false;
    for (long at = 0; at < length; at++) {
        if (verdict(line[at]) >= 0) {
            answers++;
        } else if (isalpha(line[at])) {
            if (!others++) first = line[at];
            varied |= line[at] != first;
        }
    }
    return varied && others >= answers;
}

/* The next answer of the key, or -1 at its end. */
static int next(FILE *key) {
    for (int byte; (byte = getc(key)) != EOF;)
        if (verdict(byte) >= 0) return verdict(byte);
    return -1;
}

static FILE *checked(FILE *file) {
    if (!file) {
        perror("answers");
        exit(EXIT_FAILURE);
    }
    return file;
}

static FILE *feedback(const char *folder, const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return checked(fopen(path, "w"));
}

int main(int count, char **words) {
    if (count != 4 && count != 8) return EXIT_FAILURE;
    bool scoring = count == 8;
    long long points[3][3] = {{0}}, score = 0, boards = 0, right = 0, answered = 0;
    if (scoring) {
        points[0][0] = points[1][1] = atoll(words[4]);
        points[2][2] = atoll(words[5]);
        points[1][2] = atoll(words[6]);
        points[2][1] = atoll(words[7]);
    }
    FILE *key = checked(fopen(words[2], "r"));
    bool has_extra = false;
    char *text = NULL;
    size_t room = 0;
    for (long length; (length = getline(&text, &room, stdin)) >= 0;) {
        const unsigned char *line = (const unsigned char *)text;
        if (is_text(line, length)) continue;
        for (long at = 0; at < length; at++) {
            if (isspace(line[at]) || line[at] == ',') continue;
            int truth = next(key), answer = verdict(line[at]);
            has_extra = has_extra || truth < 0;
            if (truth < 0) break;
            boards++;
            if (answer < 0) continue; /* A stray character is one wrong answer. */
            answered++;
            right += answer == truth;
            score += points[truth][answer];
        }
    }
    free(text);
    while (next(key) >= 0) boards++;

    fprintf(feedback(words[3], "judgemessage.txt"), "%lld of %lld answers are right%s\n", right, boards,
            has_extra ? ", and more follow the last board" : "");
    if (scoring ? answered == 0 : right < boards || has_extra) return REJECTED;
    if (scoring) fprintf(feedback(words[3], "score.txt"), "%lld\n", score);
    return ACCEPTED;
}
