#include "machine.h"

#include <stdlib.h>
#include <string.h>

#include <sim_core.h>

/* A skip in the last word of flash looks at the word after it. */
enum { FLASH_PADDING = 4 };

/* A frame is under 32 KB, so one that is larger than the RAM takes the stack pointer round to at least here. */
enum { WRAPPED_STACK = 0x8000 };

/* `rcall .+0` calls nothing. It is how the compiler makes room for two or three bytes on the stack. */
enum { RESERVE = 0xd000 };

static void *or_exit(void *allocated)
{
    if (!allocated)
        exit(EXIT_FAILURE);
    return allocated;
}

static uint16_t word_at(const uint8_t *bytes, uint32_t address)
{
    return bytes[address] | bytes[address + 1] << 8;
}

int machine_load(struct machine *machine, const char *chip, const uint8_t *program, uint32_t bytes)
{
    avr_t *avr = avr_make_mcu_by_name(chip);
    if (!avr || avr_init(avr) != 0 || bytes > avr->flashend + 1 || bytes % 2)
        return 0;
    avr->flash = or_exit(realloc(avr->flash, avr->flashend + 1 + FLASH_PADDING));
    memset(avr->flash, 0xff, avr->flashend + 1 + FLASH_PADDING);
    memcpy(avr->flash, program, bytes);
    avr->state = cpu_Running;
    avr->run_cycle_count = 1; /* so that avr_run_one runs one instruction */

    *machine = (struct machine){
        .avr = avr,
        .program_bytes = bytes,
        .program = or_exit(calloc(bytes / 2 + 1, sizeof *machine->program)),
        .cycles_at = or_exit(calloc(bytes / 2 + 1, sizeof *machine->cycles_at)),
        .calls_to = or_exit(calloc(bytes / 2 + 1, sizeof *machine->calls_to)),
        /* Each frame has a lower stack pointer than the one before it, and all are in RAM. */
        .frames = or_exit(calloc(avr->ramend + 1, sizeof *machine->frames)),
    };
    struct features features = {.has_elpm = avr->flashend > 0xffff, .return_address_bytes = avr->address_size};
    for (uint32_t pc = 0; pc < bytes; pc += 2)
        machine->program[pc / 2] = decode(word_at(avr->flash, pc), word_at(avr->flash, pc + 2), features);
    return 1;
}

void machine_set_report(struct machine *machine, uint32_t address, enum fault (*report)(struct machine *))
{
    const uint8_t ret[] = {0x08, 0x95};
    memcpy(machine->avr->flash + address, ret, sizeof ret);
    machine->program[address / 2] = (struct instruction){.kind = REPORT, .operand = machine->avr->address_size};
    machine->report = report;
}

static uint32_t caller(const avr_t *avr)
{
    return avr->flashend - 1;
}

static uint32_t stack_pointer(const avr_t *avr)
{
    return word_at(avr->data, R_SPL);
}

void machine_push_caller(struct machine *machine)
{
    _avr_sp_set(machine->avr, machine->ram.stack_end - 1);
    _avr_push_addr(machine->avr, caller(machine->avr));
    machine->ram.stack_low = stack_pointer(machine->avr) + 1;
    machine->half_of_sp_written = 0;
    machine->depth = 0;
}

static enum fault fail(struct machine *machine, enum fault fault, uint32_t detail)
{
    machine->detail = detail;
    return fault;
}

/* Notes that the stack reaches `pushing` bytes below where it stands. */
static enum fault grow_stack(struct machine *machine, uint32_t pushing)
{
    uint32_t top = stack_pointer(machine->avr) + 1;
    machine->half_of_sp_written = 0;
    if (top < machine->ram.heap_end + pushing || top > WRAPPED_STACK)
        return fail(machine, STACK_OVERFLOW, machine->ram.heap_end);
    if (top - pushing < machine->ram.stack_low)
        machine->ram.stack_low = top - pushing;
    return NO_FAULT;
}

/* A store into unused RAM is charged to the nearer of heap and stack, so no memory is used for free. */
static enum fault claim(struct machine *machine, uint32_t address)
{
    struct ram_map *ram = &machine->ram;
    enum fault fault = grow_stack(machine, 0);
    if (fault || address >= ram->stack_low)
        return fault;
    if (address - ram->heap_end < ram->stack_low - address)
        ram->heap_end = address + 1;
    else
        ram->stack_low = address;
    return NO_FAULT;
}

static int belongs_to_core(const avr_t *avr, uint32_t address)
{
    return address < 32 || address == R_SPL || address == R_SPH || address == R_SREG
        || (address == avr->rampz && avr->flashend > 0xffff) || (address == avr->eind && avr->address_size == 3);
}

static enum fault check_load(struct machine *machine, uint32_t address)
{
    if (address > machine->avr->ramend)
        return fail(machine, OUTSIDE_RAM, address);
    if (address < machine->ram.start && !belongs_to_core(machine->avr, address))
        return fail(machine, PERIPHERAL, address);
    return NO_FAULT;
}

static enum fault check_store(struct machine *machine, uint32_t address)
{
    const struct ram_map *ram = &machine->ram;
    if (address >= ram->stack_end && address <= machine->avr->ramend)
        return fail(machine, READ_ONLY, address);
    if (address >= ram->heap_end && address < ram->stack_low)
        return claim(machine, address);
    return check_load(machine, address);
}

/* Between the writes to its two halves the stack pointer means nothing, so it is judged after the second. */
static enum fault after_core_store(struct machine *machine, uint32_t address)
{
    if (address == R_SREG && machine->avr->sreg[S_I])
        return INTERRUPTS;
    if (address != R_SPL && address != R_SPH)
        return NO_FAULT;
    if (machine->half_of_sp_written && machine->half_of_sp_written != (int)address)
        return grow_stack(machine, 0);
    machine->half_of_sp_written = address;
    return NO_FAULT;
}

static enum fault check_push(struct machine *machine, uint32_t bytes)
{
    uint32_t sp = stack_pointer(machine->avr);
    if (sp >= machine->ram.stack_end)
        return fail(machine, sp > machine->avr->ramend ? OUTSIDE_RAM : READ_ONLY, sp);
    return grow_stack(machine, bytes);
}

static enum fault check_pop(struct machine *machine, uint32_t bytes)
{
    enum fault fault = grow_stack(machine, 0);
    return fault ? fault : check_load(machine, stack_pointer(machine->avr) + bytes);
}

static enum fault check_report(struct machine *machine, uint32_t bytes)
{
    enum fault fault = check_pop(machine, bytes);
    return fault ? fault : machine->report(machine);
}

static enum fault check_flash(struct machine *machine, int extended)
{
    const avr_t *avr = machine->avr;
    uint32_t address = word_at(avr->data, R_ZL) | (extended ? (uint32_t)avr->data[avr->rampz] << 16 : 0);
    return address > avr->flashend ? fail(machine, OUTSIDE_FLASH, address) : NO_FAULT;
}

static uint16_t target(const avr_t *avr, struct instruction instruction)
{
    return (instruction.operand ? word_at(avr->data, instruction.operand) : 0) + instruction.offset;
}

/* Runs one instruction unless it is at fault, and gives the address of the next. */
static inline enum fault step(struct machine *machine, struct instruction instruction, uint32_t *next)
{
    avr_t *avr = machine->avr;
    enum fault fault = NO_FAULT;
    uint16_t address = 0;
    if (instruction.kind == PLAIN) {
        *next = avr_run_one(avr);
        return NO_FAULT;
    }
    switch ((enum kind)instruction.kind) {
    case PLAIN:
    case SKIP:       break;
    case LOAD:       fault = check_load(machine, target(avr, instruction)); break;
    case STORE:      fault = check_store(machine, address = target(avr, instruction)); break;
    case LOAD_FLASH: fault = check_flash(machine, instruction.operand); break;
    case PUSH:       fault = check_push(machine, instruction.operand); break;
    case POP:
    case RETURN:     fault = check_pop(machine, instruction.operand); break;
    case REPORT:     fault = check_report(machine, instruction.operand); break;
    case ENDLESS:    fault = STUCK; break;
    case FORBIDDEN:  fault = fail(machine, instruction.operand, instruction.offset); break;
    }
    if (fault)
        return fault;
    *next = avr_run_one(avr);
    /* simavr 1.6 takes some adiw and sbiw for two-word instructions, and skips a word too many. */
    if (instruction.kind == SKIP && *next == avr->pc + 6) {
        *next -= 2;
        avr->cycle--;
    }
    return address >= R_SPL && address <= R_SREG ? after_core_store(machine, address) : NO_FAULT;
}

/* Frames are matched by the stack pointer, since `longjmp` and hand-written code leave calls without a return. */
static void leave_frames_below(struct machine *machine, uint32_t sp)
{
    while (machine->depth && machine->frames[machine->depth - 1].stack_pointer < sp)
        machine->depth--;
}

static void follow_calls(struct machine *machine, struct instruction instruction, uint32_t next)
{
    const uint32_t sp = stack_pointer(machine->avr), pc = machine->avr->pc;
    if (instruction.kind == RETURN || instruction.kind == REPORT) {
        leave_frames_below(machine, sp);
    } else if (instruction.kind == PUSH && instruction.operand > 1 && word_at(machine->avr->flash, pc) != RESERVE) {
        leave_frames_below(machine, sp + 1);
        machine->frames[machine->depth++] = (struct frame){pc, sp};
        machine->calls_to[next / 2]++;
    }
}

enum fault machine_run(struct machine *machine, uint32_t stop, uint64_t budget)
{
    avr_t *avr = machine->avr;
    const uint32_t return_address = stop == NOWHERE ? caller(avr) : NOWHERE;
    uint32_t previous = avr->pc;
    avr->cycle = 0;
    while (avr->pc != stop) {
        const uint64_t before = avr->cycle;
        const uint32_t word = avr->pc / 2;
        const struct instruction instruction = machine->program[word];
        uint32_t next = 0;
        enum fault fault = step(machine, instruction, &next);
        /* The return of `report` is no part of the program, so its caller pays for it. */
        machine->cycles_at[instruction.kind == REPORT ? previous / 2 : word] += avr->cycle - before;
        if (fault == RESET || fault == BAD_REPORT)
            avr->pc = previous; /* the blame is with the instruction that led here */
        if (fault)
            return fault;
        if (avr->cycle > budget)
            return OVER_BUDGET;
        if (next == return_address && (instruction.kind == RETURN || instruction.kind == REPORT))
            return stack_pointer(avr) + 1 == machine->ram.stack_end ? NO_FAULT : STACK_POINTER_CHANGED;
        if (next >= machine->program_bytes)
            return fail(machine, OUTSIDE_PROGRAM, next);
        if (instruction.kind >= PUSH)
            follow_calls(machine, instruction, next);
        previous = avr->pc;
        avr->pc = next;
    }
    return NO_FAULT;
}
