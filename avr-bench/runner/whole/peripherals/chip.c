#include "chip.h"

#include <string.h>

static const struct chip uno = {
    .ports = "BCD",
    .external_pins = {PIN('D', 2), PIN('D', 3)},
    .change_ports = "BCD",
    .timers = {
        {14, 5, 0, {PIN('D', 6), PIN('D', 5)}},
        {10, 3, PIN('B', 0), {PIN('B', 1), PIN('B', 2)}},
        {7, 6, 0, {PIN('B', 3), PIN('D', 3)}},
    },
    .serial_ports = {{18, 1}},
    .watchdog_vector = 6, .spi_vector = 17, .adc_vector = 21, .eeprom_vector = 22, .twi_vector = 24,
    .receive_pin = PIN('D', 0), .miso_pin = PIN('B', 4), .comparator_pin = PIN('D', 6),
    .analog_ports = "C", .bandgap_channel = 14, .internal_millivolts = {0, 1100},
};

static const struct chip mega = {
    .ports = "ABCDEFGHJKL",
    .external_pins = {
        PIN('D', 0), PIN('D', 1), PIN('D', 2), PIN('D', 3), PIN('E', 4), PIN('E', 5), PIN('E', 6), PIN('E', 7),
    },
    .change_ports = "BJK",
    .timers = {
        {21, 5, 0, {PIN('B', 7), PIN('G', 5)}},
        {16, 3, PIN('D', 4), {PIN('B', 5), PIN('B', 6), PIN('B', 7)}},
        {13, 6, 0, {PIN('B', 4), PIN('H', 6)}},
        {31, 11, PIN('E', 7), {PIN('E', 3), PIN('E', 4), PIN('E', 5)}},
        {41, 12, PIN('L', 0), {PIN('H', 3), PIN('H', 4), PIN('H', 5)}},
        {46, 13, PIN('L', 1), {PIN('L', 3), PIN('L', 4), PIN('L', 5)}},
    },
    .serial_ports = {{25, 1}, {36, 8}, {51, 9}, {54, 10}},
    .watchdog_vector = 12, .spi_vector = 24, .adc_vector = 29, .eeprom_vector = 30, .twi_vector = 39,
    .receive_pin = PIN('E', 0), .miso_pin = PIN('B', 3), .comparator_pin = PIN('E', 2),
    .analog_ports = "FK", .bandgap_channel = 30, .internal_millivolts = {1100, 2560},
};

static const struct chip atmega1284p = {
    .ports = "ABCD",
    .external_pins = {PIN('D', 2), PIN('D', 3), PIN('B', 2)},
    .change_ports = "ABCD",
    .timers = {
        {16, 5, 0, {PIN('B', 3), PIN('B', 4)}},
        {12, 3, PIN('D', 6), {PIN('D', 5), PIN('D', 4)}},
        {9, 6, 0, {PIN('D', 7), PIN('D', 6)}},
        {31, 8, PIN('B', 5), {PIN('B', 6), PIN('B', 7)}},
    },
    .serial_ports = {{20, 1}, {28, 4}},
    .watchdog_vector = 8, .spi_vector = 19, .adc_vector = 24, .eeprom_vector = 25, .twi_vector = 26,
    .receive_pin = PIN('D', 0), .miso_pin = PIN('B', 6), .comparator_pin = PIN('B', 2),
    .analog_ports = "A", .bandgap_channel = 30, .internal_millivolts = {1100, 2560},
};

const struct chip *chip_named(const char *name)
{
    if (!strcmp(name, "atmega328p") || !strcmp(name, "atmega168"))
        return &uno;
    if (!strcmp(name, "atmega1280") || !strcmp(name, "atmega2560"))
        return &mega;
    return strcmp(name, "atmega1284p") ? NULL : &atmega1284p;
}
