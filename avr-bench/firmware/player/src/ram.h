/* Keeps the stack away from the variables, and measures how near it has come. */
#ifndef RAM_H
#define RAM_H

#include "board.h"

#ifdef __AVR__
extern uint8_t __heap_start;
/* The end of the heap, if the sketch uses malloc or String. A weak reference does not link malloc in. */
extern uint8_t *__brkval __attribute__((weak));

/* Room for the deepest calls that the search makes, and for an interrupt on top of those. */
enum { STACK_RESERVE = 124 };

INLINE uint8_t *free_ram_start(void)
{
    return &__brkval && __brkval ? __brkval : &__heap_start;
}

/* How many frames of `size` bytes the stack has room for: at least 2, and at most `most`. */
INLINE uint8_t frames_that_fit(uint8_t size, uint8_t most)
{
    int16_t room = SP - (uint16_t)free_ram_start() - STACK_RESERVE;
    uint8_t count = 2;
    for (room -= 3 * size; room >= 0 && count < most; room -= size)
        count++;
    return count;
}
#else
INLINE uint8_t frames_that_fit(uint8_t size, uint8_t most)
{
    (void)size;
    return most;
}
#endif

void paint_free_ram(void);
void report_ram(void);

#endif
