/* How the chip's RAM is shared out. */
#ifndef CAPACITY_H
#define CAPACITY_H

#include <stdint.h>

#ifdef __AVR__
#include <avr/io.h>
#endif

#if defined(RAMEND) && RAMEND > 0x2000
#define MAX_PLIES 40
#define MOVE_STACK_SIZE 700
#define KILLER_PLIES 24
#define UNDO_PLIES 64
#define TABLE_SIZE 512
#define TABLE_HAS_SCORES 1
typedef uint32_t hash;
#else
#define MAX_PLIES 15
#define MOVE_STACK_SIZE 280
#define KILLER_PLIES 8
#define UNDO_PLIES 8
#define TABLE_SIZE 32
#define TABLE_HAS_SCORES 0
typedef uint16_t hash;
#endif

#endif
