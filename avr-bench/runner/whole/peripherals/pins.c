/* The ports, and the interrupts that their pins raise. An input is high with its pull-up, and otherwise low. */
#include <string.h>

#include "unit.h"

enum { PCIFR = 0x3b, EIFR = 0x3c, EIMSK = 0x3d, MCUCR = 0x55, PCICR = 0x68, EICRA = 0x69, DIDR2 = 0x7d, DIDR0 = 0x7e };
enum { PUD = BIT(4), PORTS = 'L' - 'A' + 1 };
enum { PINX, DDRX, PORTX };
enum { LOW_LEVEL, ANY_EDGE, FALLING_EDGE, RISING_EDGE };

static const uint16_t change_masks[] = {0x6b, 0x6c, 0x6d, 0x73};

static struct port {
    uint8_t taken, taken_levels; /* by timers */
    uint8_t levels, driven_high;
} ports[PORTS];

/* For each of INT0 and so on, its flag, or else whether the low level that it waits for is there. */
static uint8_t requests;
static uint8_t change_levels[4];

static uint16_t base_of(char letter)
{
    return letter < 'H' ? 0x20 + 3 * (letter - 'A') : 0x100 + 3 * (letter - 'H' - (letter > 'I'));
}

static struct port *port_of(uint8_t pin)
{
    return &ports[pin / 8 - 1];
}

int pin_level(uint8_t pin)
{
    return port_of(pin)->levels >> pin % 8 & 1;
}

void pin_override(uint8_t pin, int is_taken, int level)
{
    set_bits(&port_of(pin)->taken, BIT(pin % 8), is_taken);
    set_bits(&port_of(pin)->taken_levels, BIT(pin % 8), level);
}

/* The pin behind one bit of a PCMSK register. On a Mega, the second group starts with PE0. */
static uint8_t change_pin(unsigned group, unsigned bit)
{
    const char letter = chip->change_ports[group];
    return letter != 'J' ? PIN(letter, bit) : bit ? PIN('J', bit - 1) : PIN('E', 0);
}

int pin_can_interrupt(uint8_t pin)
{
    for (unsigned group = 0; chip->change_ports[group]; group++)
        for (unsigned bit = 0; bit < 8; bit++)
            if (change_pin(group, bit) == pin && io[PCICR] & BIT(group) && io[change_masks[group]] & BIT(bit))
                return 1;
    return 0;
}

static unsigned sense_of(unsigned external)
{
    return io[EICRA + external / 4] >> 2 * (external % 4) & 3;
}

static void see_edge(uint8_t pin, int level)
{
    for (unsigned i = 0; i < MOST_EXTERNAL; i++)
        if (chip->external_pins[i] == pin && (sense_of(i) == ANY_EDGE || sense_of(i) == FALLING_EDGE + (unsigned)level))
            requests |= BIT(i);
    timers_see_edge(pin, level);
}

static void update_port(char letter)
{
    struct port *port = &ports[letter - 'A'];
    const uint8_t outputs = io[base_of(letter) + DDRX], wanted = io[base_of(letter) + PORTX];
    const uint8_t driven_high = outputs & ((wanted & ~port->taken) | (port->taken_levels & port->taken));
    const uint8_t idle_line = port == port_of(chip->receive_pin) ? BIT(chip->receive_pin % 8) : 0;
    const uint8_t levels = driven_high | (~outputs & (idle_line | (io[MCUCR] & PUD ? 0 : wanted)));
    if (driven_high != port->driven_high)
        host_see_pins(now, letter, port->driven_high = driven_high);
    const uint8_t changed = levels ^ port->levels;
    port->levels = levels;
    for (unsigned bit = 0; changed >> bit; bit++)
        if (changed & BIT(bit))
            see_edge(PIN(letter, bit), levels >> bit & 1);
}

void pins_update(void)
{
    for (const char *letter = chip->ports; *letter; letter++)
        update_port(*letter);
    for (unsigned i = 0; i < MOST_EXTERNAL && chip->external_pins[i]; i++)
        if (sense_of(i) == LOW_LEVEL)
            set_bits(&requests, BIT(i), !pin_level(chip->external_pins[i]));
    for (unsigned group = 0; chip->change_ports[group]; group++) {
        uint8_t levels = 0;
        for (unsigned bit = 0; bit < 8; bit++)
            levels |= pin_level(change_pin(group, bit)) << bit;
        if ((levels ^ change_levels[group]) & io[change_masks[group]])
            io[PCIFR] |= BIT(group);
        change_levels[group] = levels;
    }
}

static uint8_t level_sensing(void)
{
    uint8_t bits = 0;
    for (unsigned i = 0; i < MOST_EXTERNAL; i++)
        set_bits(&bits, BIT(i), sense_of(i) == LOW_LEVEL);
    return bits;
}

/* The port whose PIN register this is, or 0. */
static char port_at(uint16_t address)
{
    const char *letter = chip->ports;
    while (*letter && base_of(*letter) != address)
        letter++;
    return *letter;
}

static uint8_t read_pins(struct unit *unit, uint16_t address)
{
    (void)unit;
    const char letter = port_at(address);
    if (!letter)
        return address == EIFR ? requests & ~level_sensing() : io[address];
    const char *analog = strchr(chip->analog_ports, letter);
    return ports[letter - 'A'].levels & ~(!analog ? 0 : io[analog == chip->analog_ports ? DIDR0 : DIDR2]);
}

static void write_pins(struct unit *unit, uint16_t address, uint8_t value)
{
    (void)unit;
    requests &= ~level_sensing();
    if (port_at(address))
        io[address + PORTX] ^= value;
    else if (address == EIFR)
        requests &= ~value;
    else
        io[address] = address == PCIFR ? io[address] & ~value : value;
    pins_update();
}

void pins_begin(void)
{
    static struct unit unit = {.read = read_pins, .write = write_pins};
    for (const char *letter = chip->ports; *letter; letter++)
        add_registers(&unit, base_of(*letter), 3);
    add_registers(&unit, PCIFR, 3);
    add_registers(&unit, PCICR, 3);
    add_registers(&unit, DIDR2, 3);
    unsigned vector = 1;
    for (unsigned i = 0; i < MOST_EXTERNAL && chip->external_pins[i]; i++)
        add_interrupt(vector++, (struct interrupt){
            .flags = &requests, .flag = BIT(i), .enables = &io[EIMSK], .enable = BIT(i), .taken = pins_update});
    for (unsigned group = 0; chip->change_ports[group]; group++) {
        add_registers(&unit, change_masks[group], 1);
        add_interrupt(vector++, (struct interrupt){
            .flags = &io[PCIFR], .flag = BIT(group), .enables = &io[PCICR], .enable = BIT(group)});
    }
    pins_update();
}
