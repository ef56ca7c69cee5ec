/* How the chip's memory is shared out. The search takes its frames from whatever is left. */
#ifndef CAPACITY_H
#define CAPACITY_H

#ifdef __AVR__
#include <avr/io.h>
#endif

/* A board that no chess program will talk to can set this to 0, and use the flash for something else. */
#define HAS_UCI 1

/* Holding values in registers through a loop costs this chip more in flash and stack than it saves in time. */
#ifdef __AVR__
#pragma GCC optimize("no-move-loop-invariants")
#endif

#if defined(RAMEND) && RAMEND > 0x2000
#define MAX_PLIES 40
#define MOVE_STACK_SIZE 700
#define KILLER_PLIES 32
#define UNDO_PLIES 64
#define PAWN_CACHE_SIZE 32
#define TABLE_SIZE 512
#define TABLE_HAS_SCORES 1
#else
#define SAVES_FLASH 1
#define MAX_PLIES 15
#define MOVE_STACK_SIZE 260
#define KILLER_PLIES 8
#define UNDO_PLIES 8
#define PAWN_CACHE_SIZE 4
#define TABLE_SIZE 32
#define TABLE_HAS_SCORES 0
#endif

#endif
