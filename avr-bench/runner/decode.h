/* What must be checked around each instruction, worked out once for the whole program. */
#ifndef DECODE_H
#define DECODE_H

#include <stdint.h>

enum kind {
    PLAIN,       /* touches registers and the program counter only */
    SKIP,        /* may skip one instruction, which is a single word */
    LOAD,
    STORE,
    LOAD_FLASH,
    PUSH,        /* a push or a call */
    POP,
    RETURN,
    REPORT,      /* the return instruction that stands for the caller's report function */
    ENDLESS,     /* a jump to itself */
    FORBIDDEN,
};

/* The numbers are part of the protocol. */
enum fault {
    NO_FAULT,
    OVER_BUDGET,
    STACK_OVERFLOW,
    ILLEGAL_OPCODE,
    OUTSIDE_RAM,
    OUTSIDE_FLASH,
    OUTSIDE_PROGRAM,
    READ_ONLY,
    INTERRUPTS,
    PERIPHERAL,
    SLEEP,
    SELF_PROGRAMMING,
    WATCHDOG,
    BREAKPOINT,
    STACK_POINTER_CHANGED,
    EIND_CHANGED,
    RESET,
    BAD_REPORT,
    STUCK,
    NOT_SIMULATED,
};

struct instruction {
    uint8_t kind;
    /* LOAD and STORE: the pointer's low register, or 0 for a fixed address. LOAD_FLASH: whether RAMPZ counts.
       PUSH, POP, RETURN and REPORT: the bytes moved. FORBIDDEN: the fault. */
    uint8_t operand;
    /* LOAD and STORE: what is added to the pointer. FORBIDDEN: the opcode or the address to report. */
    uint16_t offset;
};

struct features {
    uint8_t has_elpm;
    uint8_t return_address_bytes;
};

/* lds, sts, jmp and call. */
static inline int has_two_words(uint16_t opcode)
{
    return (opcode & 0xfc0f) == 0x9000 || (opcode & 0xfe0c) == 0x940c;
}

struct instruction decode(uint16_t opcode, uint16_t next, struct features chip);

#endif
