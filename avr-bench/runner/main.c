/* Calls one function of an AVR program many times in libsimavr, and counts the cycles of each call.

   This is a program of its own because libsimavr is under the GPL. Usage: runner CHIP JOB.
   src/protocol.rs writes the job and reads the replies, which go to standard output. In both, a number is
   eight bytes, least significant first, and a block is its length and then its bytes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "machine.h"

#include <sim_core.h>

enum { REGISTERS = 32, FILLER = 0xa5, LARGEST_BLOCK = 1 << 20, MOST_REPORTS = 256, LONGEST_REPORT = 255 };
enum reply { RETURNED, CALL_FAULT, START_UP_FAULT, REPORTED, PROFILE };

struct block {
    uint32_t length;
    uint8_t *bytes;
};

struct job {
    struct ram_map ram;
    uint32_t main, function, report;
    uint64_t start_up_budget, budget, calls;
    struct block program, static_data;
};

static FILE *job_file, *replies;
static unsigned reports_in_call;

static void require(int condition, const char *complaint)
{
    if (!condition) {
        fprintf(stderr, "%s\n", complaint);
        exit(EXIT_FAILURE);
    }
}

static uint64_t read_number(void)
{
    uint8_t bytes[8];
    uint64_t number = 0;
    require(fread(bytes, sizeof bytes, 1, job_file) == 1, "the job is cut short");
    for (int i = 7; i >= 0; i--)
        number = number << 8 | bytes[i];
    return number;
}

static struct block read_block(void)
{
    uint64_t length = read_number();
    require(length <= LARGEST_BLOCK, "a block of the job is too long");
    struct block block = {length, malloc(length + 1)};
    require(block.bytes && fread(block.bytes, 1, length, job_file) == length, "the job is cut short");
    return block;
}

static void write_number(uint64_t number)
{
    for (int i = 0; i < 8; i++)
        putc(number >> 8 * i & 0xff, replies);
}

static void write_block(const uint8_t *bytes, uint32_t length)
{
    write_number(length);
    fwrite(bytes, 1, length, replies);
}

static struct job read_job(void)
{
    struct job job;
    job.ram.start = read_number();
    job.ram.heap_end = read_number();
    job.ram.stack_low = job.ram.stack_end = read_number();
    job.main = read_number();
    job.function = read_number();
    job.report = read_number();
    job.start_up_budget = read_number();
    job.budget = read_number();
    job.program = read_block();
    job.static_data = read_block();
    job.calls = read_number();
    return job;
}

static void store(avr_t *avr, uint64_t address, struct block block)
{
    require(address + block.length <= avr->ramend + 1u, "a block of the job lies outside RAM");
    memcpy(avr->data + address, block.bytes, block.length);
    free(block.bytes);
}

static void write_fault(enum reply reply, const struct machine *machine, enum fault fault)
{
    write_number(reply);
    write_number(fault);
    write_number(machine->avr->pc);
    write_number(machine->detail);
    write_number(machine->depth);
    for (uint32_t i = 0; i < machine->depth; i++)
        write_number(machine->frames[i].call_site);
}

/* Runs from reset to main, then wipes all but static data and heap: nothing else may be prepared. */
static enum fault start_up(struct machine *machine, const struct job *job)
{
    avr_t *avr = machine->avr;
    const uint32_t end = avr->ramend + 1;
    memset(avr->data + job->ram.start, FILLER, end - job->ram.start);
    store(avr, job->ram.start, job->static_data);
    machine->ram = job->ram;
    if (job->main == NOWHERE)
        return NO_FAULT;

    machine->ram.stack_low = machine->ram.stack_end = end;
    avr->pc = 0;
    enum fault fault = machine_run(machine, job->main, job->start_up_budget);
    if (fault)
        return fault;
    memset(avr->data + machine->ram.heap_end, FILLER, end - machine->ram.heap_end);
    memset(machine->cycles_at, 0, machine->program_bytes / 2 * sizeof *machine->cycles_at);
    memset(machine->calls_to, 0, machine->program_bytes / 2 * sizeof *machine->calls_to);
    machine->program[0] = (struct instruction){.kind = FORBIDDEN, .operand = RESET};
    machine->ram.stack_end = job->ram.stack_end;
    return NO_FAULT;
}

/* void report(const char *text, uint32_t number) */
static enum fault report(struct machine *machine)
{
    uint8_t *data = machine->avr->data;
    const uint32_t text = data[24] | data[25] << 8, end = machine->avr->ramend + 1;
    const uint8_t *nul = text >= machine->ram.start && text < end ? memchr(data + text, 0, end - text) : NULL;
    if (!nul || nul - (data + text) > LONGEST_REPORT || ++reports_in_call > MOST_REPORTS)
        return BAD_REPORT;
    write_number(REPORTED);
    write_block(data + text, nul - (data + text));
    write_number(data[20] | data[21] << 8 | data[22] << 16 | (uint32_t)data[23] << 24);

    /* A real function would be free to change r0, r18 to r27, r30 and r31. */
    memset(data + 18, FILLER, 10);
    data[0] = data[30] = data[31] = FILLER;
    return NO_FAULT;
}

static enum fault call(struct machine *machine, const struct job *job)
{
    avr_t *avr = machine->avr;
    store(avr, 0, read_block());
    const uint8_t flags = read_number();
    SET_SREG_FROM(avr, flags);
    const uint64_t input = read_number();
    store(avr, input, read_block());
    machine_push_caller(machine);
    avr->pc = job->function;
    machine->calls_to[job->function / 2]++;
    reports_in_call = 0;

    /* Compiled code sets EIND at start-up and relies on it ever after. */
    const uint8_t eind = avr->data[avr->eind];
    enum fault fault = machine_run(machine, NOWHERE, job->budget);
    return !fault && avr->address_size == 3 && avr->data[avr->eind] != eind ? EIND_CHANGED : fault;
}

/* Every call begins from the state that start-up left. The first fault ends the job. */
static void call_each(struct machine *machine, const struct job *job)
{
    avr_t *avr = machine->avr;
    const uint32_t end = avr->ramend + 1;
    const struct ram_map ram = machine->ram;
    uint8_t *snapshot = malloc(end);
    require(snapshot != NULL, "out of memory");
    memcpy(snapshot, avr->data, end);
    if (job->report != NOWHERE)
        machine_set_report(machine, job->report, report);

    for (uint64_t i = 0; i < job->calls; i++) {
        memcpy(avr->data, snapshot, end);
        machine->ram = ram;
        enum fault fault = call(machine, job);
        if (fault) {
            write_fault(CALL_FAULT, machine, fault);
            break;
        }
        write_number(RETURNED);
        write_number(avr->cycle);
        write_number(ram.stack_end - machine->ram.stack_low);
        write_number(machine->ram.heap_end - job->ram.heap_end);
        write_block(avr->data, REGISTERS);
    }
    free(snapshot);
}

static void write_profile(const struct machine *machine)
{
    write_number(PROFILE);
    for (uint32_t word = 0; word < machine->program_bytes / 2; word++) {
        if (machine->cycles_at[word]) {
            write_number(2 * word);
            write_number(machine->cycles_at[word]);
            write_number(machine->calls_to[word]);
        }
    }
}

int main(int argc, char **argv)
{
    require(argc == 3 && (job_file = fopen(argv[2], "rb")), "usage: runner CHIP JOB");
    /* libsimavr prints to standard output, which must carry nothing but the replies. */
    require((replies = fdopen(dup(STDOUT_FILENO), "wb")) && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0, "no output");

    const struct job job = read_job();
    struct machine machine;
    require(machine_load(&machine, argv[1], job.program.bytes, job.program.length), "simavr refused the chip");
    require(job.function < machine.program_bytes && job.ram.heap_end <= job.ram.stack_end
                && job.ram.stack_end <= machine.avr->ramend
                && (job.report == NOWHERE || job.report < machine.program_bytes),
            "the job does not fit the chip");

    enum fault fault = start_up(&machine, &job);
    if (fault)
        write_fault(START_UP_FAULT, &machine, fault);
    else
        call_each(&machine, &job);
    write_profile(&machine);
    return fclose(replies) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
