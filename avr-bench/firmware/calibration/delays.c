/* Routines that take the cycles in their names, and then return. */
#define DELAY(cycles) void delay_##cycles(void) { __builtin_avr_delay_cycles(cycles); }

DELAY(0)
DELAY(1)
DELAY(2)
DELAY(3)
DELAY(100)
DELAY(1000)
DELAY(65537)
DELAY(1000000)
