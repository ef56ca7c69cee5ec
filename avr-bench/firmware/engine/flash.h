/* Constant tables stay in an AVR's flash, where they take no RAM. */
#ifndef FLASH_H
#define FLASH_H

#ifdef __AVR__
#include <avr/pgmspace.h>
#define IN_FLASH PROGMEM
#define FLASH_BYTE(entry) pgm_read_byte(&(entry))
#define FLASH_LONG(entry) pgm_read_dword(&(entry))
#else
#define IN_FLASH
#define FLASH_BYTE(entry) (entry)
#define FLASH_LONG(entry) (entry)
#endif

#endif
