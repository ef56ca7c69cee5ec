/* A simavr core that checks each instruction before simavr sees it. Addresses in flash count bytes. */
#ifndef MACHINE_H
#define MACHINE_H

#include <sim_avr.h>

#include "decode.h"

#define NOWHERE UINT32_MAX

/* RAM, from the bottom: static data, heap, unused, stack, read-only input. */
struct ram_map {
    uint32_t start;
    uint32_t heap_end;     /* grows when the firmware stores just above it */
    uint32_t stack_low;    /* the lowest byte that the stack has used */
    uint32_t stack_end;
};

/* A call that has not returned yet. */
struct frame {
    uint32_t call_site;
    uint32_t stack_pointer; /* with the return address pushed */
};

struct machine {
    avr_t *avr;
    uint32_t program_bytes;
    struct instruction *program; /* one for each word */
    uint64_t *cycles_at;         /* one for each word */
    uint64_t *calls_to;          /* one for each word */
    struct frame *frames;        /* outermost first */
    uint32_t depth;
    struct ram_map ram;
    int half_of_sp_written;      /* the address of that half, or 0 */
    enum fault (*report)(struct machine *);
    uint32_t detail;             /* the address or opcode behind the last fault */
};

/* Returns 0 if simavr does not know the chip, or the program does not fit it. */
int machine_load(struct machine *machine, const char *chip, const uint8_t *program, uint32_t bytes);

/* Makes `address` a function that costs only its return, and hands its arguments to `report`. */
void machine_set_report(struct machine *machine, uint32_t address, enum fault (*report)(struct machine *));

/* Sets the stack pointer to the end of the stack, and pushes the address that machine_run waits for. */
void machine_push_caller(struct machine *machine);

/* Runs until the program counter is `stop`, or until the caller is returned to if `stop` is NOWHERE.
   After a fault, the program counter is at the instruction to blame. */
enum fault machine_run(struct machine *machine, uint32_t stop, uint64_t budget);

#endif
