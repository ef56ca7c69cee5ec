#include "guard.h"

#include <string.h>

#include <sim_core.h>

#include "direct.h"

enum { RETI = 0x9518, SBRC = 0xfc00, FILLER = 0xa5 };

static uint16_t word_at(const uint8_t *bytes, uint32_t address)
{
    return bytes[address] | bytes[address + 1] << 8;
}

static struct instruction permitted(const avr_t *avr, uint32_t pc, struct instruction instruction)
{
    const uint16_t opcode = word_at(avr->flash, pc);
    const int skips_on_pin = (opcode & 0xfd00) == 0x9900; /* sbic and sbis */
    if (opcode == RETI)
        return (struct instruction){.kind = RETURN, .operand = avr->address_size};
    if (skips_on_pin)
        return decode(SBRC, word_at(avr->flash, pc + 2), (struct features){0});
    if (instruction.operand == INTERRUPTS || instruction.operand == PERIPHERAL || instruction.operand == WATCHDOG)
        return (struct instruction){.kind = PLAIN};
    return instruction;
}

void guard_begin(struct machine *machine, uint32_t ram_start, uint32_t static_bytes)
{
    avr_t *avr = machine->avr;
    const uint32_t end = avr->ramend + 1;
    memset(avr->data + ram_start, FILLER, end - ram_start);
    machine->ram = (struct ram_map){
        .start = ram_start, .heap_end = ram_start + static_bytes, .stack_low = end, .stack_end = end,
    };
    for (uint32_t pc = 0; pc < machine->program_bytes; pc += 2)
        if (machine->program[pc / 2].kind == FORBIDDEN)
            machine->program[pc / 2] = permitted(avr, pc, machine->program[pc / 2]);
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
        break;
    case STORE:
        if ((address = target(avr, instruction)) > avr->ramend)
            return fail(machine, OUTSIDE_RAM, address);
        if (address >= machine->ram.start && (fault = check_stack(machine, 0)))
            return fault;
        *next = avr_run_one(avr);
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
        fault = avr->sreg[S_I] ? NO_FAULT : STUCK;
        break;
    case FORBIDDEN:
        if (instruction.operand != SLEEP)
            return fail(machine, instruction.operand, instruction.offset);
        fault = avr->sreg[S_I] ? NO_FAULT : STUCK;
        break;
    }
    if (!fault)
        *next = avr_run_one(avr);
    return fault;
}

static enum fault run_in_simavr(struct machine *machine, struct progress *progress)
{
    uint32_t next = 0;
    const enum fault fault = step(machine, progress, machine->program[machine->avr->pc / 2], &next);
    if (fault)
        return fault;
    if (next == 0 || next >= machine->program_bytes)
        return fail(machine, next ? OUTSIDE_PROGRAM : RESET, next);
    machine->avr->pc = next;
    return NO_FAULT;
}

static uint64_t next_timer(const avr_t *avr)
{
    return avr->cycle_timers.timer ? avr->cycle_timers.timer->when : UINT64_MAX;
}

static enum fault serve_interrupts(struct machine *machine)
{
    avr_t *avr = machine->avr;
    const uint32_t sp = word_at(avr->data, R_SPL);
    /* Half of a new stack pointer may point anywhere, and simavr must not push there. */
    if (avr->interrupt_state > 0 && (sp > avr->ramend || sp < machine->ram.start))
        return fail(machine, STACK_OVERFLOW, machine->ram.heap_end);
    const uint32_t pc = avr->pc;
    avr_service_interrupts(avr);
    if (avr->pc == pc)
        return NO_FAULT;
    return avr->pc >= machine->program_bytes ? fail(machine, OUTSIDE_PROGRAM, avr->pc) : check_stack(machine, 0);
}

enum fault guard_run(struct machine *machine, struct progress *progress)
{
    avr_t *avr = machine->avr;
    const avr_run_t usual_run = avr->run;
    enum fault fault;
    while (avr->cycle < progress->until) {
        const uint64_t event = next_timer(avr) < progress->until ? next_timer(avr) : progress->until;
        if (avr->state == cpu_Running) {
            const int has_run = !avr->interrupt_state && direct_run(machine, event);
            if (!has_run && (fault = run_in_simavr(machine, progress)))
                return fault;
        } else if (avr->state == cpu_Sleeping) {
            const uint64_t cycles = event > avr->cycle && !avr->interrupt_state ? event - avr->cycle : 1;
            avr->cycle += cycles;
            progress->slept += cycles;
        } else {
            return STUCK;
        }
        if (avr->cycle >= next_timer(avr)) {
            avr_cycle_timer_process(avr);
            /* The watchdog asks for a reset by replacing this function. */
            if (avr->run != usual_run)
                return WATCHDOG;
        }
        if (avr->interrupt_state && (fault = serve_interrupts(machine)))
            return fault;
    }
    return NO_FAULT;
}
