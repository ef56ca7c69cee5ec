/* The watchdog, whose oscillator runs at exactly its nominal 128 kHz. */
#include "unit.h"

enum { MCUSR = 0x54, WDTCSR = 0x60, PORF = BIT(0) };
enum { WDE = BIT(3), WDCE = BIT(4), WDP3 = BIT(5), WDIE = BIT(6), WDIF = BIT(7), PRESCALER = WDP3 | 7 };
enum { SHORTEST_CYCLES = 2048 * (HERTZ / 128000), LONGEST_PRESCALER = 9, UNLOCKED_CYCLES = 4 };

static struct unit watchdog;
static uint64_t started, unlocked_until;

static void plan(void)
{
    const unsigned prescaler = (io[WDTCSR] & 7) | (io[WDTCSR] & WDP3 ? 8 : 0);
    const uint64_t period = (uint64_t)SHORTEST_CYCLES << prescaler;
    const int is_on = io[WDTCSR] & (WDE | WDIE);
    if (is_on && prescaler > LONGEST_PRESCALER)
        not_simulated("the reserved time-out %u of the watchdog", prescaler);
    watchdog.alarm_time = is_on ? now + period - (now - started) % period : NEVER;
}

void watchdog_restart(void)
{
    started = now;
    plan();
}

/* With both WDE and WDIE, the first time-out interrupts, and the next resets unless the handler has set WDIE again. */
static void on_time_out(struct unit *unit)
{
    (void)unit;
    if (io[WDTCSR] & WDE && (io[WDTCSR] & (WDIE | WDIF)) != WDIE)
        signals.fault = WATCHDOG;
    io[WDTCSR] |= WDIF;
    plan();
}

static void on_interrupt(void)
{
    if (io[WDTCSR] & WDE)
        io[WDTCSR] &= ~WDIE;
}

/* Clearing WDE, or changing the prescaler, must come just after a write of WDCE and WDE. */
static void write_watchdog(struct unit *unit, uint16_t address, uint8_t value)
{
    (void)unit;
    const uint8_t old = io[address];
    if (address == MCUSR) {
        io[MCUSR] &= value;
        return;
    }
    const uint8_t guarded = now < unlocked_until ? value & (WDE | PRESCALER) : (old & (WDE | PRESCALER)) | (value & WDE);
    io[WDTCSR] = guarded | (value & WDIE) | (old & ~value & WDIF);
    /* The window opens once the two cycles of the store have passed. */
    unlocked_until = (value & (WDCE | WDE)) == (WDCE | WDE) ? now + 1 + UNLOCKED_CYCLES : 0;
    if (!(old & (WDE | WDIE)))
        started = now;
    plan();
}

void watchdog_begin(void)
{
    watchdog = (struct unit){.write = write_watchdog, .alarm = on_time_out};
    add_unit(&watchdog);
    add_registers(&watchdog, WDTCSR, 1);
    add_registers(&watchdog, MCUSR, 1);
    add_interrupt(chip->watchdog_vector, (struct interrupt){
        .flags = &io[WDTCSR], .flag = WDIF, .enables = &io[WDTCSR], .enable = WDIE, .taken = on_interrupt});
    io[MCUSR] = PORF;
}
