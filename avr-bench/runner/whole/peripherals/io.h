/* The peripherals of the chip, as the processor and the host see them.

   They are written from the datasheets, because simavr's are silently wrong in many modes. Whatever they do not model
   stops the run, with its name. Nothing is wired to the chip but its first serial port. */
#ifndef IO_H
#define IO_H

#include <stdint.h>

#include "../../decode.h"

#define NEVER UINT64_MAX

/* What the processor must look at after each call of the functions below. */
extern struct signals {
    uint64_t due;     /* the cycle by which io_catch_up must be called */
    unsigned vector;  /* the most urgent interrupt that is both raised and enabled, or 0 */
    unsigned stall;   /* the cycles for which the last access halts the processor */
    enum fault fault; /* WATCHDOG or NOT_SIMULATED */
    char missing[100]; /* what is not simulated */
} signals;

/* Returns 0 if the chip is not known. */
int io_begin(const char *chip, uint32_t eeprom_bytes);

/* Lets time pass. The other functions act at the cycle that was last given here. */
void io_catch_up(uint64_t cycle);

uint8_t io_read(uint16_t address);
void io_write(uint16_t address, uint8_t value);
/* As `sbi` and `cbi` do. */
void io_write_bit(uint16_t address, uint8_t mask, int is_set);

/* The processor enters the handler of signals.vector. */
void io_take_interrupt(void);
void io_reset_watchdog(void);

/* Whether `sleep` does anything. */
int io_may_sleep(void);
/* Stops the clocks that the sleep mode stops. Returns the cycles that they will need to start again. */
unsigned io_sleep(void);
void io_wake(void);

/* The host has more bytes for the serial port. */
void io_offer_input(void);
/* Whether one of them is on the wire. */
int io_is_receiving(void);
/* Whether a byte is on its way to the host. It arrives even if the processor has stopped for good. */
int io_is_sending(void);

void not_simulated(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The host defines these. The first gives -1 if there is no byte. */
int host_next_byte(void);
void host_take_byte(uint8_t byte);
void host_see_pins(uint64_t cycle, char port, uint8_t high);

#endif
