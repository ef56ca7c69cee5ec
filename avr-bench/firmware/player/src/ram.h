/* Keeps the stack away from the variables, and measures how near it has come. */
#ifndef RAM_H
#define RAM_H

#include "board.h"

#ifdef __AVR__
extern uint8_t __heap_start;
/* The end of the heap, if the sketch uses malloc or String. A weak reference does not link malloc in. */
extern uint8_t *__brkval __attribute__((weak));

/* Room for one more ply, for the deepest calls that a ply makes, and for an interrupt on top of those. */
enum { STACK_RESERVE = 190 };

INLINE uint8_t *free_ram_start(void)
{
    return &__brkval && __brkval ? __brkval : &__heap_start;
}

INLINE bool stack_has_room(void)
{
    return SP > (uint16_t)free_ram_start() + STACK_RESERVE;
}
#else
INLINE bool stack_has_room(void)
{
    return true;
}
#endif

void paint_free_ram(void);
void report_ram(void);

#endif
