/* SPI and I2C, with no other device on either bus. A transfer takes its time, and nobody answers. */
#include "unit.h"

enum { SPCR = 0x4c, SPSR, SPDR };
enum { MSTR = BIT(4), SPE = BIT(6), SPIE = BIT(7), SPI2X = BIT(0), WCOL = BIT(6), SPIF = BIT(7) };

enum { TWBR = 0xb8, TWSR, TWAR, TWDR, TWCR, TWAMR };
enum { TWIE = BIT(0), TWEN = BIT(2), TWWC = BIT(3), TWSTO = BIT(4), TWSTA = BIT(5), TWEA = BIT(6), TWINT = BIT(7) };
enum {
    STARTED = 0x08, RESTARTED = 0x10, NOBODY_TO_WRITE_TO = 0x20, BYTE_NOT_TAKEN = 0x30, NOBODY_TO_READ_FROM = 0x48,
    BYTE_READ = 0x50, LAST_BYTE_READ = 0x58, IDLE = 0xf8,
};

static struct unit spi, twi;
/* Those that the last read of SPSR showed. The next use of SPDR clears them. */
static uint8_t seen_spi_flags;
/* The status after the present or the last step. */
static uint8_t twi_status = IDLE;

static void on_spi_done(struct unit *unit)
{
    (void)unit;
    io[SPDR] = pin_level(chip->miso_pin) ? 0xff : 0;
    io[SPSR] |= SPIF;
}

static uint8_t read_spi(struct unit *unit, uint16_t address)
{
    (void)unit;
    if (address == SPDR)
        io[SPSR] &= ~seen_spi_flags;
    if (address != SPCR)
        seen_spi_flags = address == SPSR ? io[SPSR] & (SPIF | WCOL) : 0;
    return io[address];
}

static void write_spi(struct unit *unit, uint16_t address, uint8_t value)
{
    static const uint8_t divisors[] = {4, 16, 64, 128};
    if (address != SPDR) {
        io[address] = address == SPCR ? value : (io[SPSR] & ~SPI2X) | (value & SPI2X);
        return;
    }
    read_spi(unit, SPDR);
    if (unit->alarm_time != NEVER)
        io[SPSR] |= WCOL;
    else if ((io[SPCR] & (SPE | MSTR)) == (SPE | MSTR))
        set_alarm(unit, 8 * divisors[io[SPCR] & 3] >> (io[SPSR] & SPI2X));
}

static void start_twi_step(void)
{
    const uint8_t control = io[TWCR];
    unsigned bits = 1;
    if (control & TWSTO) {
        twi_status = IDLE;
    } else if (control & TWSTA) {
        twi_status = twi_status == IDLE ? STARTED : RESTARTED;
    } else if (twi_status == IDLE) {
        return;
    } else {
        bits = 9;
        if (twi_status <= RESTARTED)
            twi_status = io[TWDR] & 1 ? NOBODY_TO_READ_FROM : NOBODY_TO_WRITE_TO;
        else
            twi_status = twi_status < NOBODY_TO_READ_FROM ? BYTE_NOT_TAKEN : control & TWEA ? BYTE_READ : LAST_BYTE_READ;
    }
    set_alarm(&twi, bits * (16 + (2u * io[TWBR] << 2 * (io[TWSR] & 3))));
}

static void on_twi_done(struct unit *unit)
{
    (void)unit;
    if (twi_status == IDLE) {
        io[TWCR] &= ~TWSTO;
        start_twi_step();
        return;
    }
    if (twi_status >= BYTE_READ)
        io[TWDR] = 0xff;
    io[TWCR] |= TWINT;
}

static uint8_t read_twi(struct unit *unit, uint16_t address)
{
    (void)unit;
    return io[address] | (address != TWSR ? 0 : io[TWCR] & TWINT ? twi_status : IDLE);
}

static void write_twi(struct unit *unit, uint16_t address, uint8_t value)
{
    if (address == TWCR) {
        io[TWCR] = (value & ~(TWINT | TWWC)) | (io[TWCR] & (TWWC | (~value & TWINT)));
        if (!(value & TWEN)) {
            twi_status = IDLE;
            unit->alarm_time = NEVER;
        } else if (!(io[TWCR] & TWINT) && unit->alarm_time == NEVER) {
            start_twi_step();
        }
    } else if (address == TWDR) {
        set_bits(&io[TWCR], TWWC, !(io[TWCR] & TWINT));
        if (io[TWCR] & TWINT)
            io[TWDR] = value;
    } else {
        io[address] = address == TWSR ? value & 3 : value;
    }
}

void buses_begin(void)
{
    spi = (struct unit){.read = read_spi, .write = write_spi, .alarm = on_spi_done, .clock = IO_CLOCK, .power = BIT(2)};
    add_unit(&spi);
    add_registers(&spi, SPCR, 3);
    add_interrupt(chip->spi_vector, (struct interrupt){
        .flags = &io[SPSR], .flag = SPIF, .enables = &io[SPCR], .enable = SPIE});

    twi = (struct unit){.read = read_twi, .write = write_twi, .alarm = on_twi_done, .clock = IO_CLOCK, .power = BIT(7)};
    add_unit(&twi);
    add_registers(&twi, TWBR, TWAMR - TWBR + 1);
    add_interrupt(chip->twi_vector, (struct interrupt){
        .flags = &io[TWCR], .flag = TWINT, .enables = &io[TWCR], .enable = TWIE, .is_level = 1});
    io[TWAR] = 0xfe;
    io[TWDR] = 0xff;
}
