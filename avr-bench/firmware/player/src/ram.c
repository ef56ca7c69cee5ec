#include "ram.h"

#include "text.h"

enum { PAINT = 0xC5 };

void paint_free_ram(void)
{
    for (volatile uint8_t *byte = free_ram_start(); (uint16_t)byte < SP; byte++)
        *byte = PAINT;
}

void report_ram(void)
{
    const uint8_t *start = free_ram_start(), *used = start;
    while ((uint16_t)used < SP && *used == PAINT)
        used++;
    say_number(PSTR("RAM: "), RAMEND + 1 - RAMSTART);
    say_number(PSTR(" bytes, variables "), (uint16_t)start - RAMSTART);
    say_number(PSTR(", deepest stack "), RAMEND + 1 - (uint16_t)used);
    say_number(PSTR(", never used "), used - start);
    SAY("\n");
}
