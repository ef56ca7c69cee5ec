/* The timers, in every mode that counts the chip's own clock.

   A timer is brought up to date only when it is looked at, or when it could raise an interrupt or move a pin. */
#include "unit.h"

enum { TIFR0 = 0x35, GTCCR = 0x43, TIMSK0 = 0x6e };
enum { TOV = BIT(0), OCFA = BIT(1), ICF = BIT(5), ICES = BIT(6), PSRSYNC = BIT(0), PSRASY = BIT(1), TSM = BIT(7) };

/* From a timer's first register. An 8-bit timer has only A and B there, and then its counter and compare registers. */
enum { TCCRA, TCCRB, TCCRC, TCNT = 4, ICR = 6, OCRA = 8, NARROW_TCNT = 2, NARROW_OCRA };

/* The mode's bits lie in two registers, so a reserved mode may stand for this long between two writes. */
enum { PASSING_CYCLES = 128 };

enum shape { RESERVED, PLAIN_COUNT, FAST, PHASE_CORRECT, FREQUENCY_CORRECT };
enum { BY_OCRA = 1, BY_ICR };
enum { DISCONNECTED, TOGGLE, CLEAR, SET };

struct mode {
    enum shape shape;
    uint16_t top;
};

static const struct mode narrow_modes[8] = {
    {PLAIN_COUNT, 0xff}, {PHASE_CORRECT, 0xff},    {PLAIN_COUNT, BY_OCRA}, {FAST, 0xff},
    {RESERVED, 0xff},    {PHASE_CORRECT, BY_OCRA}, {RESERVED, 0xff},       {FAST, BY_OCRA},
};

static const struct mode wide_modes[16] = {
    {PLAIN_COUNT, 0xffff},       {PHASE_CORRECT, 0xff},        {PHASE_CORRECT, 0x1ff},  {PHASE_CORRECT, 0x3ff},
    {PLAIN_COUNT, BY_OCRA},      {FAST, 0xff},                 {FAST, 0x1ff},           {FAST, 0x3ff},
    {FREQUENCY_CORRECT, BY_ICR}, {FREQUENCY_CORRECT, BY_OCRA}, {PHASE_CORRECT, BY_ICR}, {PHASE_CORRECT, BY_OCRA},
    {PLAIN_COUNT, BY_ICR},       {RESERVED, 0xffff},           {FAST, BY_ICR},          {FAST, BY_OCRA},
};

static struct timer {
    struct unit unit;
    const struct timer_wiring *wiring;
    unsigned number, channels;
    uint16_t base, max;

    /* What the control registers say. */
    unsigned mode_number, divisor; /* a divisor of 0 stops it */
    struct mode mode;
    uint8_t actions[MOST_CHANNELS];

    uint16_t count, capture, compare[MOST_CHANNELS], buffered[MOST_CHANNELS];
    uint8_t high_byte, levels[MOST_CHANNELS];
    int is_falling;
    int is_blocked;            /* writing the count prevents a match at the next tick */
    uint64_t updated, origin;  /* in the unit's time: how far it has counted, and when its prescaler was reset */
} timers[MOST_TIMERS];

static uint16_t top_of(const struct timer *timer)
{
    const uint16_t top = timer->mode.top;
    return top == BY_OCRA ? timer->compare[0] : top == BY_ICR ? timer->capture : top;
}

static int is_pwm(const struct timer *timer)
{
    return timer->mode.shape >= FAST;
}

static void load_buffers(struct timer *timer)
{
    for (unsigned i = 0; i < timer->channels; i++)
        timer->compare[i] = timer->buffered[i];
}

/* `is_reversed` swaps setting and clearing, as at the bottom and on the way down. */
static void act(struct timer *timer, unsigned channel, int is_reversed)
{
    const uint8_t action = timer->actions[channel];
    if (action != DISCONNECTED)
        timer->levels[channel] = action == TOGGLE ? !timer->levels[channel] : (action == SET) != is_reversed;
}

static void drive_pins(const struct timer *timer)
{
    int has_pins = 0;
    for (unsigned i = 0; i < timer->channels; i++) {
        if (timer->actions[i] != DISCONNECTED) {
            pin_override(timer->wiring->pins[i], 1, timer->levels[i]);
            has_pins = 1;
        }
    }
    if (has_pins)
        pins_update();
}

/* One tick. Flags and pins answer to the value that the counter leaves. */
static void tick(struct timer *timer)
{
    uint8_t *flags = &io[TIFR0 + timer->number];
    const enum shape shape = timer->mode.shape;
    const uint16_t count = timer->count;
    const int at_top = count == top_of(timer) && !timer->is_falling;
    const int at_bottom = count == 0 && timer->is_falling;
    if (shape >= PHASE_CORRECT && (at_top || at_bottom))
        timer->is_falling = at_top;
    for (unsigned i = 0; i < timer->channels && !timer->is_blocked; i++) {
        if (count == timer->compare[i]) {
            *flags |= OCFA << i;
            act(timer, i, timer->is_falling);
        }
    }
    timer->is_blocked = 0;
    if (at_top && timer->mode.top == BY_ICR)
        *flags |= ICF;
    if (shape == FAST ? at_top : shape >= PHASE_CORRECT ? at_bottom : count == timer->max)
        *flags |= TOV;

    /* With new compare values, each pin starts its period from the level that they call for. */
    if (is_pwm(timer) && (shape == FREQUENCY_CORRECT ? at_bottom : at_top)) {
        load_buffers(timer);
        for (unsigned i = 0; i < timer->channels; i++) {
            const uint16_t compare = timer->compare[i];
            if (timer->actions[i] >= CLEAR && (shape != PHASE_CORRECT || compare <= count))
                act(timer, i, shape == FAST || (at_top ? compare == count : compare > 0));
        }
    }
    if (timer->is_falling)
        timer->count = count ? count - 1 : 0;
    else
        timer->count = count == top_of(timer) && shape >= PHASE_CORRECT ? count : at_top ? 0 : (count + 1) & timer->max;
    drive_pins(timer);
}

/* How many ticks from now do nothing but count. */
static unsigned quiet_ticks(const struct timer *timer)
{
    const int count = timer->count;
    int nearest = timer->is_falling ? count : timer->max - count;
    for (unsigned i = 0; i <= timer->channels; i++) {
        const int value = i < timer->channels ? timer->compare[i] : top_of(timer);
        const int distance = timer->is_falling ? count - value : value - count;
        if (distance >= 0 && distance < nearest)
            nearest = distance;
    }
    return nearest;
}

/* The prescaler runs freely, so the first tick after a start may come at once. Every divisor is a power of two. */
static uint64_t next_tick(const struct timer *timer)
{
    return timer->origin + ((timer->updated - timer->origin) | (timer->divisor - 1)) + 1;
}

static void catch_up(struct timer *timer)
{
    const uint64_t time = unit_time(&timer->unit);
    while (timer->divisor && next_tick(timer) <= time) {
        const uint64_t first = next_tick(timer), ticks = (time - first) / timer->divisor + 1;
        const unsigned quiet = quiet_ticks(timer), counted = quiet < ticks ? quiet : ticks;
        timer->count += timer->is_falling ? -counted : counted;
        timer->is_blocked &= !counted;
        timer->updated = counted < ticks ? first + (uint64_t)counted * timer->divisor : time;
        if (counted < ticks)
            tick(timer);
    }
    timer->updated = time;
}

static void plan(struct timer *timer)
{
    const int is_heeded = io[TIMSK0 + timer->number] || timer->actions[0] || timer->actions[1] || timer->actions[2];
    if (!timer->divisor)
        timer->unit.alarm_time = NEVER;
    else if (timer->mode.shape != RESERVED)
        timer->unit.alarm_time = is_heeded ? next_tick(timer) + (uint64_t)quiet_ticks(timer) * timer->divisor : NEVER;
}

static void on_alarm(struct unit *unit)
{
    struct timer *timer = (struct timer *)unit;
    if (timer->mode.shape == RESERVED)
        not_simulated("the reserved mode %u of timer %u", timer->mode_number, timer->number);
    catch_up(timer);
    plan(timer);
}

static unsigned divisor_of(const struct timer *timer)
{
    static const uint16_t usual[8] = {0, 1, 8, 64, 256, 1024}, of_timer2[8] = {0, 1, 8, 32, 64, 128, 256, 1024};
    const unsigned source = io[timer->base + TCCRB] & 7;
    if (timer->number != 2 && source > 5)
        not_simulated("the external clock of timer %u", timer->number);
    const int is_held = source > 1 && io[GTCCR] & (timer->number == 2 ? PSRASY : PSRSYNC);
    return is_held ? 0 : timer->number == 2 ? of_timer2[source] : usual[source];
}

static void configure(struct timer *timer)
{
    const uint8_t a = io[timer->base + TCCRA], b = io[timer->base + TCCRB];
    const int is_wide = timer->max > 0xff, was_reserved = timer->divisor && timer->mode.shape == RESERVED;
    timer->mode_number = (a & 3) | (b >> 1 & (is_wide ? 12 : 4));
    timer->mode = (is_wide ? wide_modes : narrow_modes)[timer->mode_number];
    timer->divisor = divisor_of(timer);
    timer->is_falling &= timer->mode.shape >= PHASE_CORRECT;
    if (!is_pwm(timer))
        load_buffers(timer);
    if (timer->mode.shape == RESERVED && !was_reserved)
        set_alarm(&timer->unit, PASSING_CYCLES);

    for (unsigned i = 0; i < timer->channels; i++) {
        const int can_toggle = !is_pwm(timer) || (i == 0 && (timer->mode.top == BY_OCRA || timer->mode_number == 14));
        const uint8_t asked = a >> (6 - 2 * i) & 3, action = asked == TOGGLE && !can_toggle ? DISCONNECTED : asked;
        if (timer->actions[i] != DISCONNECTED || action != DISCONNECTED)
            pin_override(timer->wiring->pins[i], action != DISCONNECTED, timer->levels[i]);
        timer->actions[i] = action;
    }
    if (timers[0].actions[0] && timers[1].actions[2])
        not_simulated("the modulator that joins the outputs OC0A and OC1C");
    pins_update();
}

/* The bits of FOCA, FOCB and FOCC, from the top. */
static void force_matches(struct timer *timer, uint8_t bits)
{
    for (unsigned i = 0; i < timer->channels && !is_pwm(timer); i++)
        if (bits & 0x80 >> i)
            act(timer, i, 0);
    drive_pins(timer);
}

/* Where an address would be in a 16-bit timer. */
static unsigned offset_of(const struct timer *timer, uint16_t address)
{
    const unsigned offset = address - timer->base;
    if (timer->max > 0xff || offset < NARROW_TCNT)
        return offset;
    return offset == NARROW_TCNT ? TCNT : OCRA + 2 * (offset - NARROW_OCRA);
}

static int is_flags_or_mask(const struct timer *timer, uint16_t address)
{
    return address == TIFR0 + timer->number || address == TIMSK0 + timer->number;
}

static uint8_t read_timer(struct unit *unit, uint16_t address)
{
    struct timer *timer = (struct timer *)unit;
    const unsigned offset = offset_of(timer, address);
    catch_up(timer);
    if (is_flags_or_mask(timer, address) || offset < TCNT)
        return io[address];
    if (offset >= OCRA)
        return timer->buffered[(offset - OCRA) / 2] >> 8 * (offset % 2);
    if (offset % 2)
        return timer->high_byte;
    const uint16_t value = offset == TCNT ? timer->count : timer->capture;
    timer->high_byte = value >> 8;
    return value;
}

/* A 16-bit register is written when its low byte is, with the high byte that was written before. */
static void write_word(struct timer *timer, unsigned offset, uint16_t value)
{
    if (offset == TCNT) {
        timer->count = value;
        timer->is_blocked = 1;
    } else if (offset == ICR) {
        if (timer->mode.top == BY_ICR)
            timer->capture = value;
    } else {
        timer->buffered[(offset - OCRA) / 2] = timer->mode.top > BY_ICR ? value & timer->mode.top : value;
        if (!is_pwm(timer))
            load_buffers(timer);
    }
}

static void write_timer(struct unit *unit, uint16_t address, uint8_t value)
{
    struct timer *timer = (struct timer *)unit;
    const unsigned offset = offset_of(timer, address);
    const int is_wide = timer->max > 0xff;
    catch_up(timer);
    if (is_flags_or_mask(timer, address)) {
        io[address] = address == TIFR0 + timer->number ? io[address] & ~value : value;
    } else if (offset <= TCCRB) {
        const uint8_t forcing = !is_wide && offset == TCCRB ? value & 0xc0 : 0;
        io[address] = value & ~forcing;
        configure(timer);
        force_matches(timer, forcing);
    } else if (offset == TCCRC) {
        force_matches(timer, value);
    } else if (offset % 2) {
        timer->high_byte = value;
    } else {
        write_word(timer, offset, (timer->high_byte << 8 | value) & timer->max);
    }
    plan(timer);
}

/* GTCCR resets the prescalers, and with TSM it holds them. */
static void write_prescalers(struct unit *unit, uint16_t address, uint8_t value)
{
    (void)unit;
    const uint8_t reset = io[address] | value;
    io[address] = value & TSM ? reset : 0;
    for (struct timer *timer = timers; timer < timers + MOST_TIMERS && timer->wiring; timer++) {
        catch_up(timer);
        if (reset & (timer->number == 2 ? PSRASY : PSRSYNC))
            timer->origin = timer->updated;
        configure(timer);
        plan(timer);
    }
}

void timers_see_edge(uint8_t pin, int level)
{
    for (struct timer *timer = timers; timer < timers + MOST_TIMERS && timer->wiring; timer++) {
        const int is_awaited = level == !!(io[timer->base + TCCRB] & ICES) && timer->mode.top != BY_ICR;
        if (pin == timer->wiring->capture_pin && is_awaited && timer->unit.stopped_at == NEVER) {
            catch_up(timer);
            timer->capture = timer->count;
            io[TIFR0 + timer->number] |= ICF;
            plan(timer);
        }
    }
}

static void add_timer(unsigned number)
{
    static const uint16_t bases[MOST_TIMERS] = {0x44, 0x80, 0xb0, 0x90, 0xa0, 0x120};
    const struct timer_wiring *wiring = &chip->timers[number];
    const int is_wide = wiring->capture_pin != 0;
    struct timer *timer = &timers[number];
    *timer = (struct timer){
        .unit = {
            .read = read_timer, .write = write_timer, .alarm = on_alarm,
            .clock = number == 2 ? TIMER2_CLOCK : IO_CLOCK, .power = BIT(wiring->power),
        },
        .wiring = wiring, .number = number, .channels = wiring->pins[2] ? 3 : 2,
        .base = bases[number], .max = is_wide ? 0xffff : 0xff, .mode = is_wide ? wide_modes[0] : narrow_modes[0],
    };
    add_unit(&timer->unit);
    add_registers(&timer->unit, TIFR0 + number, 1);
    add_registers(&timer->unit, TIMSK0 + number, 1);
    add_registers(&timer->unit, timer->base, is_wide ? TCCRC + 1 : NARROW_OCRA + 2);
    if (is_wide)
        add_registers(&timer->unit, timer->base + TCNT, OCRA - TCNT + 2 * timer->channels);

    const uint8_t flags[] = {is_wide ? ICF : 0, OCFA, OCFA << 1, timer->channels > 2 ? OCFA << 2 : 0, TOV};
    for (unsigned i = 0, vector = wiring->vector; i < sizeof flags; i++)
        if (flags[i])
            add_interrupt(vector++, (struct interrupt){
                .flags = &io[TIFR0 + number], .flag = flags[i], .enables = &io[TIMSK0 + number], .enable = flags[i]});
}

void timers_begin(void)
{
    static struct unit prescalers = {.write = write_prescalers};
    add_registers(&prescalers, GTCCR, 1);
    for (unsigned number = 0; number < MOST_TIMERS && chip->timers[number].vector; number++)
        add_timer(number);
}
