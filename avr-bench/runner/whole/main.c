/* Runs whole firmware in libsimavr, a slice of time for each request, with its first serial port joined to the judge.

   This is a program of its own because libsimavr is under the GPL. Usage: runner CHIP REQUESTS REPLIES, with two named
   pipes. src/whole/device.rs is the other end. A number is a native uint64_t, and a block is its length and then its
   bytes. Time passes only during a request, so a run never depends on the host's speed. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "guard.h"

#include <avr_extint.h>
#include <avr_ioport.h>
#include <avr_uart.h>

enum { LARGEST_BLOCK = 1 << 20, MOST_OUTPUT = 1024, MOST_EDGES = 1024, MOST_PORTS = 12, EXTERNAL_INTERRUPTS = 8 };

/* The library's queue is topped up so often, and so far, that bytes arrive back to back at up to 1 Mbaud. */
enum { FEED_CYCLES = 2048, QUEUED_BYTES = 16 };

static FILE *requests, *replies;
static struct machine machine;
static struct progress progress;

static avr_uart_t *uart;
static uint8_t input[LARGEST_BLOCK], output[MOST_OUTPUT];
static size_t input_next, input_end, output_length;

/* Each is the cycle, the port's letter, and the bits that it now drives high. */
static uint64_t edges[MOST_EDGES][3];
static size_t edge_count;
static struct port {
    uint8_t letter, levels, outputs, high;
} ports[MOST_PORTS];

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

static unsigned queued(void)
{
    return (unsigned)(uart->input.write - uart->input.read) % uart_fifo_fifo_size;
}

/* Bytes wait here until the receiver is on, as a person would wait for the board to start. */
static avr_cycle_count_t feed(avr_t *avr, avr_cycle_count_t when, void *unused)
{
    (void)unused;
    while (input_next < input_end && avr_regbit_get(avr, uart->rxen) && queued() < QUEUED_BYTES)
        avr_raise_irq(uart->io.irq + UART_IRQ_INPUT, input[input_next++]);
    return input_next < input_end ? when + FEED_CYCLES : 0;
}

static void on_output(avr_irq_t *irq, uint32_t byte, void *unused)
{
    (void)irq, (void)unused;
    if (output_length < MOST_OUTPUT)
        output[output_length++] = byte;
    if (byte == '\n' || output_length == MOST_OUTPUT)
        progress.until = 0;
}

static void on_port(avr_irq_t *irq, uint32_t bits, void *watched)
{
    struct port *port = watched;
    *(irq->irq == IOPORT_IRQ_REG_PORT ? &port->levels : &port->outputs) = bits;
    if (port->high == (port->levels & port->outputs) || edge_count == MOST_EDGES)
        return;
    port->high = port->levels & port->outputs;
    memcpy(edges[edge_count++], (uint64_t[]){machine.avr->cycle, port->letter, port->high}, sizeof *edges);
    if (edge_count == MOST_EDGES)
        progress.until = 0;
}

static void watch_pins(avr_t *avr)
{
    for (int i = 0; i < MOST_PORTS; i++) {
        ports[i].letter = 'A' + i;
        avr_irq_t *irqs = avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ(ports[i].letter), 0);
        if (irqs) {
            avr_irq_register_notify(irqs + IOPORT_IRQ_REG_PORT, on_port, &ports[i]);
            avr_irq_register_notify(irqs + IOPORT_IRQ_DIRECTION_ALL, on_port, &ports[i]);
        }
    }
}

static void join_serial_port(avr_t *avr)
{
    for (avr_io_t *io = avr->io_port; io; io = io->next) {
        if (strcmp(io->kind, "uart") == 0) {
            avr_uart_t *found = (avr_uart_t *)io;
            /* By default the library echoes lines, and sleeps in real time while the firmware polls. */
            found->flags = 0;
            if (!uart || found->name < uart->name)
                uart = found;
        }
    }
    require(uart != NULL, "the chip has no serial port");
    avr_irq_register_notify(uart->io.irq + UART_IRQ_OUTPUT, on_output, NULL);
}

static void power_on(const char *chip)
{
    const uint64_t hertz = read_number(), ram_start = read_number(), static_bytes = read_number();
    const int watches_pins = read_number();
    const size_t bytes = read_block(input, sizeof input);
    require(bytes >= 2 && machine_load(&machine, chip, input, bytes), "simavr refused the chip");
    avr_t *avr = machine.avr;
    require(ram_start + static_bytes <= avr->ramend + 1u, "the program does not fit the chip");
    avr->frequency = hertz;
    avr->vcc = avr->avcc = 5000;
    avr->log = LOG_NONE;
    /* Otherwise a low interrupt pin is polled at every cycle, which halves the speed. */
    for (int i = 0; i < EXTERNAL_INTERRUPTS; i++)
        avr_extint_set_strict_lvl_trig(avr, i, 0);
    guard_begin(&machine, ram_start, static_bytes);
    join_serial_port(avr);
    if (watches_pins)
        watch_pins(avr);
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
    if (input_end && !avr_cycle_timer_status(avr, feed, NULL))
        avr_cycle_timer_register(avr, 1, feed, NULL);

    const enum fault fault = guard_run(&machine, &progress);
    const uint64_t numbers[] = {
        avr->cycle, progress.slept, fault, avr->pc, machine.detail, progress.static_bytes,
        machine.ram.stack_end - machine.ram.stack_low, input_end - input_next + queued(), output_length, edge_count,
    };
    fwrite(numbers, sizeof numbers, 1, replies);
    fwrite(output, 1, output_length, replies);
    fwrite(edges, sizeof *edges, edge_count, replies);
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
