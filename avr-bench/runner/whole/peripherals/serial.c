/* The serial ports. The host is on the first, and uses whatever speed and frame the firmware has set. */
#include "unit.h"

enum { UCSRA, UCSRB, UCSRC, UBRRL = 4, UBRRH, UDR };
enum { MPCM = BIT(0), U2X = BIT(1), DOR = BIT(3), UDRE = BIT(5), TXC = BIT(6), RXC = BIT(7) };
enum { UCSZ2 = BIT(2), TXEN = BIT(3), RXEN = BIT(4) };
enum { USBS = BIT(3), PARITY = BIT(5), UMSEL = BIT(6) | BIT(7), EIGHT_BITS = 6 };

/* Two bytes wait in the buffer, and a third in the shift register. */
enum { RECEIVED_BYTES = 3, GARBLED = 0xff };

static struct serial {
    struct unit unit; /* its alarm is the end of the byte that it sends */
    uint8_t *registers;
    uint8_t sending, received[RECEIVED_BYTES], received_count;
    uint64_t lost_before_sending;
} ports[MOST_SERIAL_PORTS];

/* The wire from the host. Its alarm is the end of the byte on it. */
static struct unit wire;
static uint8_t arriving;
static uint64_t lost_before_arriving;

static unsigned data_bits(const struct serial *port)
{
    return 5 + (port->registers[UCSRC] >> 1 & 3);
}

static uint64_t frame_cycles(const struct serial *port)
{
    const uint8_t *r = port->registers;
    if (r[UCSRC] & UMSEL)
        not_simulated("the synchronous and SPI modes of serial port %d", (int)(port - ports));
    if (r[UCSRB] & UCSZ2 || r[UCSRA] & MPCM)
        not_simulated("the 9-bit and multi-processor modes of serial port %d", (int)(port - ports));
    const unsigned bits = 2 + data_bits(port) + !!(r[UCSRC] & PARITY) + !!(r[UCSRC] & USBS);
    return (uint64_t)bits * (r[UCSRA] & U2X ? 8 : 16) * (((r[UBRRH] & 15) << 8 | r[UBRRL]) + 1);
}

static void start_sending(struct serial *port)
{
    uint8_t *r = port->registers;
    if (r[UCSRA] & UDRE || port->unit.alarm_time != NEVER)
        return;
    port->sending = r[UDR] & (BIT(data_bits(port)) - 1);
    port->lost_before_sending = port->unit.lost;
    r[UCSRA] |= UDRE;
    set_alarm(&port->unit, frame_cycles(port));
}

/* A byte is garbled if its clock stops on the way, as it does in deep sleep. */
static void on_sent(struct unit *unit)
{
    struct serial *port = (struct serial *)unit;
    if (port == ports)
        host_take_byte(unit->lost == port->lost_before_sending ? port->sending : GARBLED);
    if (port->registers[UCSRA] & UDRE)
        port->registers[UCSRA] |= TXC;
    start_sending(port);
}

/* Bytes wait until the receiver is on, as a person would wait for the board to start. */
void serial_listen(void)
{
    const int byte = wire.alarm_time == NEVER && ports->registers[UCSRB] & RXEN ? host_next_byte() : -1;
    if (byte < 0)
        return;
    if (pin_can_interrupt(chip->receive_pin))
        not_simulated("a pin-change interrupt from the serial port's input");
    arriving = byte & (BIT(data_bits(ports)) - 1);
    lost_before_arriving = ports->unit.lost;
    set_alarm(&wire, frame_cycles(ports));
}

static void on_arrived(struct unit *unit)
{
    (void)unit;
    struct serial *port = ports;
    const int was_awake = port->unit.stopped_at == NEVER && port->unit.lost == lost_before_arriving;
    if (was_awake && port->registers[UCSRB] & RXEN) {
        if (port->received_count == RECEIVED_BYTES) {
            port->received_count--;
            port->registers[UCSRA] |= DOR;
        }
        port->received[port->received_count++] = arriving;
        port->registers[UCSRA] |= RXC;
    }
    serial_listen();
}

int io_is_receiving(void)
{
    return wire.alarm_time != NEVER;
}

int io_is_sending(void)
{
    return ports->unit.alarm_time != NEVER && ports->unit.stopped_at == NEVER;
}

static uint8_t read_serial(struct unit *unit, uint16_t address)
{
    struct serial *port = (struct serial *)unit;
    if (&io[address] != &port->registers[UDR])
        return io[address];
    const uint8_t byte = port->received[0];
    if (port->received_count)
        port->received_count--;
    for (unsigned i = 0; i < port->received_count; i++)
        port->received[i] = port->received[i + 1];
    port->registers[UCSRA] &= ~(port->received_count ? DOR : DOR | RXC);
    return byte;
}

static void write_serial(struct unit *unit, uint16_t address, uint8_t value)
{
    struct serial *port = (struct serial *)unit;
    uint8_t *r = port->registers;
    switch (&io[address] - r) {
    case UCSRA:
        r[UCSRA] = (r[UCSRA] & ~(MPCM | U2X | (value & TXC))) | (value & (MPCM | U2X));
        break;
    case UDR:
        if (r[UCSRA] & UDRE) {
            r[UDR] = value;
            r[UCSRA] &= ~UDRE;
        }
        break;
    default:
        io[address] = value;
    }
    if (!(r[UCSRB] & RXEN)) {
        port->received_count = 0;
        r[UCSRA] &= ~(RXC | DOR);
    }
    if (r[UCSRB] & TXEN)
        start_sending(port);
    serial_listen();
}

void serial_begin(void)
{
    static const uint16_t bases[MOST_SERIAL_PORTS] = {0xc0, 0xc8, 0xd0, 0x130};
    for (unsigned number = 0; number < MOST_SERIAL_PORTS && chip->serial_ports[number].vector; number++) {
        const struct serial_wiring wiring = chip->serial_ports[number];
        struct serial *port = &ports[number];
        uint8_t *r = port->registers = &io[bases[number]];
        port->unit = (struct unit){
            .read = read_serial, .write = write_serial, .alarm = on_sent, .clock = IO_CLOCK, .power = BIT(wiring.power),
        };
        add_unit(&port->unit);
        add_registers(&port->unit, bases[number], UCSRC + 1);
        add_registers(&port->unit, bases[number] + UBRRL, UDR - UBRRL + 1);
        r[UCSRA] = UDRE;
        r[UCSRC] = EIGHT_BITS;
        const uint8_t flags[] = {RXC, UDRE, TXC};
        for (unsigned i = 0; i < sizeof flags; i++)
            add_interrupt(wiring.vector + i, (struct interrupt){
                .flags = &r[UCSRA], .flag = flags[i], .enables = &r[UCSRB], .enable = flags[i],
                .is_level = flags[i] != TXC});
    }
    wire.alarm = on_arrived;
    add_unit(&wire);
}
