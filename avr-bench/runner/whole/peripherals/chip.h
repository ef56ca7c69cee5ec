/* What differs between the chips. A register that two of them have is at the same address in both. */
#ifndef CHIP_H
#define CHIP_H

#include <stdint.h>

/* A pin as one number, which is never 0. */
#define PIN(port, bit) (((port) - 'A' + 1) << 3 | (bit))

enum { MOST_TIMERS = 6, MOST_CHANNELS = 3, MOST_SERIAL_PORTS = 4, MOST_EXTERNAL = 8 };

/* In each list, a vector or a pin of 0 means that the chip has no such part. `power` is a bit of PRR1:PRR0. */
struct chip {
    const char *ports;
    uint8_t external_pins[MOST_EXTERNAL]; /* of INT0 and so on, whose vectors start at 1 */
    const char *change_ports;             /* of PCINT0 and so on, whose vectors follow */
    struct timer_wiring {
        uint8_t vector, power, capture_pin, pins[MOST_CHANNELS];
    } timers[MOST_TIMERS];
    struct serial_wiring {
        uint8_t vector, power;
    } serial_ports[MOST_SERIAL_PORTS];
    uint8_t watchdog_vector, spi_vector, adc_vector, eeprom_vector, twi_vector;
    uint8_t receive_pin, miso_pin, comparator_pin;
    const char *analog_ports;
    uint8_t bandgap_channel;
    uint16_t internal_millivolts[2]; /* the ADC's references 2 and 3 */
};

/* NULL if the name is not known. */
const struct chip *chip_named(const char *name);

#endif
