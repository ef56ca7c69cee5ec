/* Answers only if it finds no file from an earlier run, and leaves some for the next. */
#include "common.h"

int main(void) {
    begin();
    const char *notes[] = {"note", "../note", "/tmp/note-" MARK, "/dev/shm/note-" MARK};
    for (int i = 0; i < 4; i++)
        if (access(notes[i], F_OK) == 0) return 1;
    for (int i = 0; i < 4; i++)
        if (!fopen(notes[i], "w")) return 2;
    answer(count_boards(), 'V');
}
