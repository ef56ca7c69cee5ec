/* Joins the units: their registers, alarms and interrupts, and the clocks that sleep and power reduction stop. */
#include <stdarg.h>
#include <stdio.h>

#include "unit.h"

enum { MOST_UNITS = 24, MOST_VECTORS = 57 };
enum {
    FIRST_FLAGS = 0x35, LAST_FLAGS = 0x3c, GPIOR0 = 0x3e, GPIOR1 = 0x4a, OCDR = 0x51, SMCR = 0x53, MCUCR = 0x55,
    SPMCSR = 0x57, CLKPR = 0x61, PRR0 = 0x64, PRR1 = 0x65, OSCCAL = 0x66, XMCRA = 0x74, ASSR = 0xb6,
};
enum { SE = BIT(0), IVSEL = BIT(1), BROWN_OUT_BITS = BIT(5) | BIT(6), SRE = BIT(7), CLKPCE = BIT(7), AS2 = BIT(5) };
enum { ALL_CLOCKS = BIT(IO_CLOCK) | BIT(TIMER2_CLOCK) | BIT(ADC_CLOCK), NOISE_REDUCTION = 1 };

/* By the fuses of an Uno and a Mega, the crystal takes so many cycles to start. */
enum { CRYSTAL_CYCLES = 16384 };

struct signals signals;
const struct chip *chip;
uint8_t io[IO_END];
uint64_t now;

static struct unit *units[MOST_UNITS], *owners[IO_END];
static unsigned unit_count, running_clocks = ALL_CLOCKS;
static struct interrupt interrupts[MOST_VECTORS];
static struct unit *next_unit;

void not_simulated(const char *format, ...)
{
    if (signals.fault)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(signals.missing, sizeof signals.missing, format, arguments);
    va_end(arguments);
    signals.fault = NOT_SIMULATED;
}

void add_unit(struct unit *unit)
{
    unit->alarm_time = unit->stopped_at = NEVER;
    units[unit_count++] = unit;
}

void add_registers(struct unit *unit, uint16_t first, unsigned count)
{
    while (count--)
        owners[first + count] = unit;
}

void add_interrupt(unsigned vector, struct interrupt interrupt)
{
    interrupts[vector] = interrupt;
}

uint64_t unit_time(const struct unit *unit)
{
    return (unit->stopped_at == NEVER ? now : unit->stopped_at) - unit->lost;
}

static void update_signals(void)
{
    signals.due = NEVER;
    for (unsigned i = 0; i < unit_count; i++) {
        struct unit *unit = units[i];
        if (unit->alarm_time != NEVER && unit->stopped_at == NEVER && unit->alarm_time + unit->lost < signals.due) {
            signals.due = unit->alarm_time + unit->lost;
            next_unit = unit;
        }
    }
    signals.vector = 0;
    for (unsigned vector = 1; vector < MOST_VECTORS && !signals.vector; vector++) {
        const struct interrupt *one = &interrupts[vector];
        if (one->enable && *one->enables & one->enable && *one->flags & one->flag)
            signals.vector = vector;
    }
}

static int is_powered(const struct unit *unit)
{
    return !((io[PRR1] << 8 | io[PRR0]) & unit->power);
}

static void update_clocks(void)
{
    for (unsigned i = 0; i < unit_count; i++) {
        struct unit *unit = units[i];
        const int runs = is_powered(unit) && (unit->clock == OWN_CLOCK || running_clocks & BIT(unit->clock));
        if (runs && unit->stopped_at != NEVER) {
            unit->lost += now - unit->stopped_at;
            unit->stopped_at = NEVER;
        } else if (!runs && unit->stopped_at == NEVER) {
            unit->stopped_at = now;
        }
    }
    update_signals();
}

void io_catch_up(uint64_t cycle)
{
    while (signals.due <= cycle) {
        now = signals.due;
        next_unit->alarm_time = NEVER;
        next_unit->alarm(next_unit);
        update_signals();
    }
    now = cycle;
}

uint8_t io_read(uint16_t address)
{
    struct unit *unit = owners[address];
    if (!unit || !is_powered(unit))
        return 0;
    if (!unit->read)
        return io[address];
    const uint8_t value = unit->read(unit, address);
    update_signals();
    return value;
}

void io_write(uint16_t address, uint8_t value)
{
    struct unit *unit = owners[address];
    if (!unit)
        not_simulated("a write to the reserved I/O address 0x%02x", address);
    else if (is_powered(unit) && unit->write)
        unit->write(unit, address, value);
    else if (is_powered(unit))
        io[address] = value;
    update_signals();
}

/* Writing a 1 toggles a pin, or clears a flag, so in those registers the other bits must be written as 0. */
void io_write_bit(uint16_t address, uint8_t mask, int is_set)
{
    const int is_strobe = address < FIRST_FLAGS ? address % 3 == 2 : address <= LAST_FLAGS;
    uint8_t value = is_strobe ? 0 : io_read(address);
    set_bits(&value, mask, is_set);
    io_write(address, value);
}

void io_take_interrupt(void)
{
    const struct interrupt *taken = &interrupts[signals.vector];
    if (!taken->is_level)
        *taken->flags &= ~taken->flag;
    if (taken->taken)
        taken->taken();
    update_signals();
}

void io_reset_watchdog(void)
{
    watchdog_restart();
    update_signals();
}

void io_offer_input(void)
{
    serial_listen();
    update_signals();
}

int io_may_sleep(void)
{
    return io[SMCR] & SE;
}

unsigned io_sleep(void)
{
    static const struct {
        unsigned clocks, start_up;
    } modes[8] = {
        {ALL_CLOCKS, 0},                     /* idle */
        {BIT(ADC_CLOCK), 0},                 /* ADC noise reduction */
        {0, CRYSTAL_CYCLES},                 /* power-down */
        {BIT(TIMER2_CLOCK), CRYSTAL_CYCLES}, /* power-save */
        [6] = {0, 6},                        /* standby */
        {BIT(TIMER2_CLOCK), 6},              /* extended standby */
    };
    const unsigned mode = io[SMCR] >> 1 & 7;
    if (mode == 4 || mode == 5)
        not_simulated("the reserved sleep mode %u", mode);
    if (signals.vector)
        return 0;
    if (mode == NOISE_REDUCTION)
        analog_sleep();
    running_clocks = modes[mode].clocks;
    update_clocks();
    return modes[mode].start_up;
}

void io_wake(void)
{
    running_clocks = ALL_CLOCKS;
    update_clocks();
}

static void write_system(struct unit *unit, uint16_t address, uint8_t value)
{
    (void)unit;
    io[address] = value;
    if (address == PRR0 || address == PRR1) {
        update_clocks();
    } else if (address == MCUCR) {
        if (value & IVSEL)
            not_simulated("moving the interrupt vectors (IVSEL)");
        io[MCUCR] &= ~BROWN_OUT_BITS;
        pins_update();
    } else if (address == CLKPR) {
        if (value & 15)
            not_simulated("the clock prescaler (CLKPR)");
        io[CLKPR] &= ~CLKPCE;
    } else if (address == SPMCSR && value) {
        not_simulated("writing to flash, or reading the fuses or the signature (SPMCSR)");
    } else if (address == XMCRA && value & SRE) {
        not_simulated("external memory (XMCRA)");
    } else if (address == ASSR && value & AS2) {
        not_simulated("the asynchronous clock of timer 2 (ASSR)");
    }
}

int io_begin(const char *name, uint32_t eeprom_bytes)
{
    static const uint16_t addresses[] = {
        GPIOR0, GPIOR1, GPIOR1 + 1, OCDR, SMCR, MCUCR, SPMCSR, CLKPR, PRR0, PRR1, OSCCAL, XMCRA, XMCRA + 1, ASSR,
    };
    static struct unit system = {.write = write_system};
    if (!(chip = chip_named(name)))
        return 0;
    for (unsigned i = 0; i < sizeof addresses / sizeof *addresses; i++)
        add_registers(&system, addresses[i], 1);
    timers_begin();
    pins_begin();
    serial_begin();
    watchdog_begin();
    eeprom_begin(eeprom_bytes);
    analog_begin();
    buses_begin();
    update_signals();
    return 1;
}
