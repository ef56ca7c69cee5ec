/* The EEPROM, which starts erased. */
#include <string.h>

#include "unit.h"

enum { EECR = 0x3f, EEDR, EEARL, EEARH };
enum { EERE = BIT(0), EEPE = BIT(1), EEMPE = BIT(2), EERIE = BIT(3), EEPM = BIT(4) | BIT(5) };
enum { ERASE_AND_WRITE, ERASE, WRITE };
enum { MOST_BYTES = 4096, UNLOCKED_CYCLES = 4, WHOLE_CYCLES = HERTZ / 10000 * 34, HALF_CYCLES = HERTZ / 10000 * 18 };

static struct unit eeprom;
static uint8_t cells[MOST_BYTES], is_ready = 1;
static uint32_t size;
static uint64_t unlocked_until;

static void on_written(struct unit *unit)
{
    (void)unit;
    is_ready = 1;
}

static uint8_t read_eeprom(struct unit *unit, uint16_t address)
{
    (void)unit;
    return io[address] | (address != EECR ? 0 : (is_ready ? 0 : EEPE) | (now < unlocked_until ? EEMPE : 0));
}

static void program(uint8_t *cell)
{
    const unsigned mode = (io[EECR] & EEPM) >> 4;
    if (mode > WRITE)
        not_simulated("the reserved mode %u of the EEPROM", mode);
    *cell = mode == ERASE ? 0xff : mode == WRITE ? *cell & io[EEDR] : io[EEDR];
    is_ready = 0;
    signals.stall = 2;
    set_alarm(&eeprom, mode == ERASE_AND_WRITE ? WHOLE_CYCLES : HALF_CYCLES);
}

static void write_eeprom(struct unit *unit, uint16_t address, uint8_t value)
{
    (void)unit;
    if (address != EECR) {
        if (is_ready || address == EEDR)
            io[address] = value;
        return;
    }
    io[EECR] = (value & EERIE) | ((is_ready ? value : io[EECR]) & EEPM);
    if (!is_ready)
        return;
    uint8_t *cell = &cells[(io[EEARH] << 8 | io[EEARL]) % size];
    if (value & EEPE && now < unlocked_until) {
        program(cell);
    } else if (value & EERE) {
        io[EEDR] = *cell;
        signals.stall = 4;
    } else if (value & EEMPE && !(value & EEPE)) {
        unlocked_until = now + 1 + UNLOCKED_CYCLES;
    }
}

void eeprom_begin(uint32_t bytes)
{
    size = bytes < MOST_BYTES ? bytes : MOST_BYTES;
    memset(cells, 0xff, size);
    eeprom = (struct unit){.read = read_eeprom, .write = write_eeprom, .alarm = on_written};
    add_unit(&eeprom);
    add_registers(&eeprom, EECR, 4);
    add_interrupt(chip->eeprom_vector, (struct interrupt){
        .flags = &is_ready, .flag = 1, .enables = &io[EECR], .enable = EERIE, .is_level = 1});
}
