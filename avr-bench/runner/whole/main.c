/* Runs whole firmware, a slice of time for each request, with its first serial port joined to the judge.

   This is a program of its own because libsimavr is under the GPL. Usage: runner CHIP REQUESTS REPLIES, with two named
   pipes. src/whole/device.rs is the other end. A number is a native uint64_t, and a block is its length and then its
   bytes. Time passes only during a request, so a run never depends on the host's speed. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "guard.h"
#include "peripherals/io.h"

enum { LARGEST_BLOCK = 1 << 20, MOST_OUTPUT = 1024, MOST_EDGES = 1024 };

/* A slice ends at MOST_EDGES, but timers go on moving pins for as long as the chip takes to wake. */
enum { ROOM_FOR_EDGES = 1 << 16 };

static FILE *requests, *replies;
static struct machine machine;
static struct progress progress;

static uint8_t input[LARGEST_BLOCK], output[MOST_OUTPUT];
static size_t input_next, input_end, output_length;

/* Each is the cycle, the port's letter, and the bits that it now drives high. */
static uint64_t edges[ROOM_FOR_EDGES][3];
static size_t edge_count;
static int watches_pins;

static void require(int condition, const char *complaint)
{
    if (!condition) {
        fprintf(stderr, "%s\n", complaint);
        exit(EXIT_FAILURE);
    }
}

/* The judge ends a run by closing the pipe. */
static void read_bytes(void *bytes, size_t length)
{
    if (fread(bytes, 1, length, requests) != length)
        exit(EXIT_SUCCESS);
}

static uint64_t read_number(void)
{
    uint64_t number;
    read_bytes(&number, sizeof number);
    return number;
}

static size_t read_block(uint8_t *bytes, size_t room)
{
    const uint64_t length = read_number();
    require(length <= room, "a block of the request is too long");
    read_bytes(bytes, length);
    return length;
}

int host_next_byte(void)
{
    return input_next < input_end ? input[input_next++] : -1;
}

void host_take_byte(uint8_t byte)
{
    if (output_length < MOST_OUTPUT)
        output[output_length++] = byte;
    if (byte == '\n' || output_length == MOST_OUTPUT)
        progress.until = 0;
}

void host_see_pins(uint64_t cycle, char port, uint8_t high)
{
    if (!watches_pins || edge_count == ROOM_FOR_EDGES)
        return;
    memcpy(edges[edge_count++], (uint64_t[]){cycle, port, high}, sizeof *edges);
    if (edge_count >= MOST_EDGES)
        progress.until = 0;
}

static void power_on(const char *chip)
{
    const uint64_t ram_start = read_number(), static_bytes = read_number();
    watches_pins = read_number();
    const size_t bytes = read_block(input, sizeof input);
    require(bytes >= 2 && machine_load(&machine, chip, input, bytes), "simavr refused the chip");
    avr_t *avr = machine.avr;
    require(ram_start + static_bytes <= avr->ramend + 1u, "the program does not fit the chip");
    require(io_begin(chip, avr->e2end + 1), "the chip's peripherals are not known");
    avr->log = LOG_NONE;
    guard_begin(&machine, ram_start, static_bytes);
}

/* Runs for the cycles asked, or up to the end of a line of output. */
static void serve_request(void)
{
    avr_t *avr = machine.avr;
    progress.until = avr->cycle + read_number();
    memmove(input, input + input_next, input_end - input_next);
    input_end -= input_next;
    input_next = output_length = edge_count = progress.slept = 0;
    input_end += read_block(input + input_end, sizeof input - input_end);
    io_catch_up(avr->cycle);
    io_offer_input();

    const enum fault fault = guard_run(&machine, &progress);
    const uint64_t numbers[] = {
        avr->cycle, progress.slept, fault, avr->pc, machine.detail, progress.static_bytes,
        machine.ram.stack_end - machine.ram.stack_low, input_end - input_next + io_is_receiving(), output_length,
        edge_count, strlen(signals.missing),
    };
    fwrite(numbers, sizeof numbers, 1, replies);
    fwrite(output, 1, output_length, replies);
    fwrite(edges, sizeof *edges, edge_count, replies);
    fputs(signals.missing, replies);
    require(fflush(replies) == 0, "cannot reply");
}

/* Opening a pipe would wait for ever if the judge had gone, so only the reads and writes wait. */
static FILE *open_pipe(const char *path, int flags, const char *mode)
{
    const int pipe = open(path, flags | O_NONBLOCK);
    require(pipe >= 0 && fcntl(pipe, F_SETFL, flags) == 0, "cannot open a pipe to the judge");
    return fdopen(pipe, mode);
}

int main(int argc, char **argv)
{
    require(argc == 4, "usage: runner CHIP REQUESTS REPLIES");
    requests = open_pipe(argv[2], O_RDONLY, "rb");
    replies = open_pipe(argv[3], O_WRONLY, "wb");
    power_on(argv[1]);
    for (;;)
        serve_request();
}
