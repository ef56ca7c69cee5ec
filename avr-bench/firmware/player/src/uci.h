/* The Universal Chess Interface, for programs. */
#ifndef UCI_H
#define UCI_H

#include <stdbool.h>

/* Obeys the line that `word` begins, and returns true, if it is a UCI command. */
bool serve_uci(void);

/* Whether a program is in charge. "go" is then UCI's, and unknown lines are ignored. */
extern bool speaks_uci;

#endif
