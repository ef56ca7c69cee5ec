/* What the peripherals share. Each is a unit, which owns some registers and can ask to be woken at a time. */
#ifndef UNIT_H
#define UNIT_H

#include "chip.h"
#include "io.h"

#define BIT(number) (1u << (number))

enum { IO_END = 0x200, HERTZ = 16000000 };

/* Each sleep mode stops some of these, but never the first. */
enum clock { OWN_CLOCK, IO_CLOCK, TIMER2_CLOCK, ADC_CLOCK };

struct unit {
    /* Without these, a register holds what is written to it. */
    uint8_t (*read)(struct unit *unit, uint16_t address);
    void (*write)(struct unit *unit, uint16_t address, uint8_t value);
    void (*alarm)(struct unit *unit);
    enum clock clock;
    uint16_t power; /* the mask in PRR1:PRR0 that turns it off */

    /* A unit has a time of its own, which stands still while its clock does. */
    uint64_t alarm_time; /* or NEVER */
    uint64_t lost;       /* how far its time is behind */
    uint64_t stopped_at; /* or NEVER */
};

struct interrupt {
    uint8_t *flags, flag;
    uint8_t *enables, enable;
    int is_level; /* entering the handler does not clear the flag */
    void (*taken)(void);
};

extern const struct chip *chip;
extern uint8_t io[IO_END];
extern uint64_t now;

void add_unit(struct unit *unit);
void add_registers(struct unit *unit, uint16_t first, unsigned count);
void add_interrupt(unsigned vector, struct interrupt interrupt);

uint64_t unit_time(const struct unit *unit);

static inline void set_alarm(struct unit *unit, uint64_t delay)
{
    unit->alarm_time = unit_time(unit) + delay;
}

static inline void set_bits(uint8_t *byte, uint8_t mask, int is_set)
{
    *byte = is_set ? *byte | mask : *byte & ~mask;
}

void analog_begin(void);
void analog_sleep(void);
void buses_begin(void);
void eeprom_begin(uint32_t bytes);
void pins_begin(void);
void pins_update(void);
int pin_level(uint8_t pin);
int pin_can_interrupt(uint8_t pin);
/* Gives a pin to a timer, or takes it back. It shows at the next pins_update. */
void pin_override(uint8_t pin, int is_taken, int level);
void serial_begin(void);
void serial_listen(void);
void timers_begin(void);
void timers_see_edge(uint8_t pin, int level);
void watchdog_begin(void);
void watchdog_restart(void);

#endif
