#include "guard.h"

#include <string.h>

#include <sim_core.h>

#include "direct.h"
#include "peripherals/io.h"

enum { RETI = 0x9518, FILLER = 0xa5, FIRST_IO = 0x20, RAMPZ = 0x5b, VECTOR_BYTES = 4 };

/* The bits of an opcode that tell cbi, sbic, sbi and sbis apart. */
enum { SKIPS = 0x100, WANTS_ONE = 0x200 };

static uint16_t word_at(const uint8_t *bytes, uint32_t address)
{
    return bytes[address] | bytes[address + 1] << 8;
}

void guard_begin(struct machine *machine, uint32_t ram_start, uint32_t static_bytes)
{
    avr_t *avr = machine->avr;
    const uint32_t end = avr->ramend + 1;
    memset(avr->data + ram_start, FILLER, end - ram_start);
    machine->ram = (struct ram_map){
        .start = ram_start, .heap_end = ram_start + static_bytes, .stack_low = end, .stack_end = end,
    };
    /* To simavr, every I/O register is now plain memory. */
    memset(avr->io, 0, sizeof avr->io);
    direct_begin(machine);
}

static enum fault fail(struct machine *machine, enum fault fault, uint32_t detail)
{
    machine->detail = detail;
    return fault;
}

/* The stack pointer is judged whenever RAM is written, and so never between the writes to its two halves. */
static inline enum fault check_stack(struct machine *machine, uint32_t pushing)
{
    struct ram_map *ram = &machine->ram;
    const uint32_t top = word_at(machine->avr->data, R_SPL) + 1;
    if (top < ram->heap_end + pushing || top > ram->stack_end)
        return fail(machine, STACK_OVERFLOW, ram->heap_end);
    if (top - pushing < ram->stack_low)
        ram->stack_low = top - pushing;
    return NO_FAULT;
}

/* A store into free RAM extends the heap if it is nearer to that than to the stack. Sketches measure their stack by
   painting all the free RAM with one byte, so a store that repeats its neighbour's byte counts only if that is 0. */
static void claim(struct machine *machine, uint32_t address)
{
    const uint8_t *data = machine->avr->data, byte = data[address];
    const uint32_t sp = word_at(data, R_SPL);
    if (address >= sp || address - machine->ram.heap_end >= sp - address)
        return;
    if (byte == 0 || (byte != data[address - 1] && byte != data[address + 1]))
        machine->ram.heap_end = address + 1;
}

static inline uint16_t target(const avr_t *avr, struct instruction instruction)
{
    return (instruction.operand ? word_at(avr->data, instruction.operand) : 0) + instruction.offset;
}

/* RAMPZ, EIND, the stack pointer and SREG belong to the processor. */
static int is_peripheral(const struct machine *machine, uint32_t address)
{
    return address >= FIRST_IO && address < machine->ram.start && (address < RAMPZ || address > R_SREG);
}

static uint32_t use_one_bit(struct machine *machine, uint16_t address)
{
    avr_t *avr = machine->avr;
    const uint16_t opcode = word_at(avr->flash, avr->pc), following = word_at(avr->flash, avr->pc + 2);
    const uint8_t mask = 1 << (opcode & 7);
    if (!(opcode & SKIPS)) {
        io_write_bit(address, mask, opcode & WANTS_ONE);
        avr->cycle += 2;
        return avr->pc + 2;
    }
    const int skips = !(io_read(address) & mask) == !(opcode & WANTS_ONE);
    const unsigned words = !skips ? 1 : has_two_words(following) ? 3 : 2;
    avr->cycle += words;
    return avr->pc + 2 * words;
}

/* Runs an instruction that a single function may not use. */
static enum fault step_forbidden(struct machine *machine, struct progress *progress, struct instruction instruction,
                                 uint32_t *next)
{
    avr_t *avr = machine->avr;
    const uint32_t popped = word_at(avr->data, R_SPL) + avr->address_size;
    switch (instruction.operand) {
    case INTERRUPTS:
        if (word_at(avr->flash, avr->pc) == RETI) {
            if (popped > avr->ramend)
                return fail(machine, OUTSIDE_RAM, popped);
            progress->holds_interrupts = 1;
        }
        *next = avr_run_one(avr);
        return NO_FAULT;
    case PERIPHERAL:
        *next = use_one_bit(machine, instruction.offset);
        return NO_FAULT;
    case WATCHDOG:
        io_reset_watchdog();
        break;
    case SLEEP:
        if (io_may_sleep() && !avr->sreg[S_I]) {
            avr->cycle++;
            *next = avr->pc;
            return io_is_sending() ? NO_FAULT : STUCK;
        }
        if ((progress->is_asleep = io_may_sleep()))
            progress->start_up = io_sleep();
        break;
    case SELF_PROGRAMMING:
        not_simulated("writing to flash (spm)");
        break;
    default:
        return fail(machine, instruction.operand, instruction.offset);
    }
    avr->cycle++;
    *next = avr->pc + 2;
    return NO_FAULT;
}

/* Runs one instruction, unless it is at fault, and gives the address of the next. */
static inline enum fault step(struct machine *machine, struct progress *progress, struct instruction instruction,
                              uint32_t *next)
{
    avr_t *avr = machine->avr;
    enum fault fault = NO_FAULT;
    uint32_t address;
    switch (instruction.kind) {
    case LOAD:
        if ((address = target(avr, instruction)) > avr->ramend)
            return fail(machine, OUTSIDE_RAM, address);
        if (is_peripheral(machine, address))
            avr->data[address] = io_read(address);
        break;
    case STORE:
        if ((address = target(avr, instruction)) > avr->ramend)
            return fail(machine, OUTSIDE_RAM, address);
        if (address >= machine->ram.start && (fault = check_stack(machine, 0)))
            return fault;
        *next = avr_run_one(avr);
        if (is_peripheral(machine, address))
            io_write(address, avr->data[address]);
        if (address >= machine->ram.heap_end)
            claim(machine, address);
        return NO_FAULT;
    case LOAD_FLASH:
        address = word_at(avr->data, R_ZL) | (instruction.operand ? (uint32_t)avr->data[avr->rampz] << 16 : 0);
        if (address > avr->flashend)
            return fail(machine, OUTSIDE_FLASH, address);
        break;
    case PUSH:
        if (!progress->has_called) {
            progress->has_called = 1;
            progress->static_bytes = machine->ram.heap_end - machine->ram.start;
        }
        fault = check_stack(machine, instruction.operand);
        break;
    case POP:
    case RETURN:
        if ((address = word_at(avr->data, R_SPL) + instruction.operand) > avr->ramend)
            return fail(machine, OUTSIDE_RAM, address);
        break;
    case SKIP:
        /* The same flaw of simavr 1.6 as in machine.c. */
        if ((*next = avr_run_one(avr)) == avr->pc + 6) {
            *next -= 2;
            avr->cycle--;
        }
        return NO_FAULT;
    case ENDLESS:
        fault = avr->sreg[S_I] || io_is_sending() ? NO_FAULT : STUCK;
        break;
    case FORBIDDEN:
        return step_forbidden(machine, progress, instruction, next);
    }
    if (!fault)
        *next = avr_run_one(avr);
    return fault;
}

static enum fault run_one(struct machine *machine, struct progress *progress)
{
    avr_t *avr = machine->avr;
    uint32_t next = 0;
    io_catch_up(avr->cycle);
    progress->holds_interrupts = !avr->sreg[S_I];
    const enum fault fault = step(machine, progress, machine->program[avr->pc / 2], &next);
    if (fault || signals.fault)
        return fault ? fault : signals.fault;
    if (next == 0 || next >= machine->program_bytes)
        return fail(machine, next ? OUTSIDE_PROGRAM : RESET, next);
    avr->pc = next;
    avr->cycle += signals.stall;
    signals.stall = 0;
    return NO_FAULT;
}

/* It costs as much as a return, and twice that from sleep. */
static enum fault enter_interrupt(struct machine *machine, struct progress *progress)
{
    avr_t *avr = machine->avr;
    const unsigned cycles = 2 + avr->address_size;
    if (progress->is_asleep) {
        progress->is_asleep = 0;
        progress->slept += progress->start_up;
        io_catch_up(avr->cycle += progress->start_up);
        io_wake();
        avr->cycle += cycles;
    }
    io_catch_up(avr->cycle);
    /* A low level on a pin may have gone while the chip woke. */
    if (!signals.vector)
        return NO_FAULT;
    const uint32_t handler = signals.vector * VECTOR_BYTES;
    const enum fault fault = check_stack(machine, avr->address_size);
    if (fault || handler >= machine->program_bytes)
        return fault ? fault : fail(machine, OUTSIDE_PROGRAM, handler);
    io_take_interrupt();
    _avr_push_addr(avr, avr->pc);
    avr->sreg[S_I] = 0;
    avr->pc = handler;
    avr->cycle += cycles;
    return NO_FAULT;
}

enum fault guard_run(struct machine *machine, struct progress *progress)
{
    avr_t *avr = machine->avr;
    enum fault fault;
    while (avr->cycle < progress->until) {
        const uint64_t event = signals.due < progress->until ? signals.due : progress->until;
        if (progress->is_asleep) {
            const uint64_t cycles = event > avr->cycle ? event - avr->cycle : 0;
            avr->cycle += cycles;
            progress->slept += cycles;
        } else if (direct_run(machine, event, signals.vector != 0)) {
            progress->holds_interrupts = 0;
        } else if ((fault = run_one(machine, progress))) {
            return fault;
        }
        io_catch_up(avr->cycle);
        if (signals.fault)
            return signals.fault;
        const int is_interrupted = signals.vector && avr->sreg[S_I] && !progress->holds_interrupts;
        if (is_interrupted && (fault = enter_interrupt(machine, progress)))
            return fault;
    }
    return NO_FAULT;
}
