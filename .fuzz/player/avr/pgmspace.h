/* What the player takes from avr-libc, for a build on the host. */
#include <stdio.h>
#include <string.h>

#define PROGMEM
#define PSTR(text) (text)
#define pgm_read_byte(address) (*(address))
#define strcmp_P strcmp
#define strchr_P strchr
#define ltoa(number, digits, base) (sprintf(digits, "%d", number), digits)
