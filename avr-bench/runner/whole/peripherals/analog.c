/* The ADC and the comparator. A pin is at 5 V or at 0 V, by its digital level. */
#include "unit.h"

enum { ACSR = 0x50, ADCL = 0x78, ADCH, ADCSRA, ADCSRB, ADMUX };
enum { ADIE = BIT(3), ADIF = BIT(4), ADATE = BIT(5), ADSC = BIT(6), ADEN = BIT(7) };
enum { MUX5 = BIT(3), ACME = BIT(6), ADLAR = BIT(5) };
enum { ACIC = BIT(2), ACIE = BIT(3), ACI = BIT(4), ACO = BIT(5), ACBG = BIT(6), ACD = BIT(7) };
enum { SUPPLY = 5000, BANDGAP = 1100 };

static struct unit adc;
static uint16_t sample, result;
static int is_warm;
static int is_locked; /* between the reads of ADCL and ADCH, a new result is lost */

static uint16_t measure(void)
{
    const unsigned channel = io[ADMUX] & (chip->bandgap_channel | 1), source = io[ADMUX] >> 6;
    const int is_high_bank = chip->analog_ports[1] && io[ADCSRB] & MUX5;
    unsigned input = 0;
    if (channel < 8)
        input = SUPPLY * pin_level(PIN(chip->analog_ports[is_high_bank], channel));
    else if (channel < chip->bandgap_channel || is_high_bank)
        not_simulated("the ADC's temperature and differential inputs");
    else if (channel == chip->bandgap_channel)
        input = BANDGAP;
    const unsigned reference = source == 0 ? 0 : source == 1 ? SUPPLY : chip->internal_millivolts[source - 2];
    if (input && !reference)
        not_simulated("an external reference for the ADC");
    return !input ? 0 : input >= reference ? 1023 : input * 1024 / reference;
}

static void convert(void)
{
    const unsigned divisor = io[ADCSRA] & 7 ? BIT(io[ADCSRA] & 7) : 2;
    sample = measure();
    io[ADCSRA] |= ADSC;
    set_alarm(&adc, (is_warm ? 13 : 25) * divisor);
    is_warm = 1;
}

static void on_converted(struct unit *unit)
{
    (void)unit;
    if (!is_locked)
        result = sample;
    io[ADCSRA] = (io[ADCSRA] | ADIF) & ~ADSC;
    if (io[ADCSRA] & ADATE)
        convert();
}

void analog_sleep(void)
{
    if ((io[ADCSRA] & (ADEN | ADSC)) == ADEN)
        convert();
}

static uint8_t read_adc(struct unit *unit, uint16_t address)
{
    (void)unit;
    if (address > ADCH)
        return io[address];
    is_locked = address == ADCL;
    return (io[ADMUX] & ADLAR ? result << 6 : result) >> 8 * (address - ADCL);
}

static void write_adc(struct unit *unit, uint16_t address, uint8_t value)
{
    const uint8_t old = io[address];
    io[address] = address != ADCSRA ? value : (value & ~(ADSC | ADIF)) | (old & ADSC) | (old & ~value & ADIF);
    if (!(io[ADCSRA] & ADEN)) {
        io[ADCSRA] &= ~ADSC;
        unit->alarm_time = NEVER;
        is_warm = 0;
    } else if (io[ADCSRA] & ADATE && io[ADCSRB] & 7) {
        not_simulated("starting the ADC from a timer, a pin or the comparator");
    } else if (address == ADCSRA && value & ~old & ADSC) {
        convert();
    }
    if (io[ADCSRB] & ACME)
        not_simulated("the analog comparator's multiplexer (ACME)");
}

static uint8_t read_comparator(struct unit *unit, uint16_t address)
{
    (void)unit;
    const int is_above = (io[address] & ACBG || pin_level(chip->comparator_pin)) && !pin_level(chip->comparator_pin + 1);
    return io[address] | (is_above && !(io[address] & ACD) ? ACO : 0);
}

static void write_comparator(struct unit *unit, uint16_t address, uint8_t value)
{
    (void)unit;
    io[address] = value & ~(ACO | ACI);
    if (value & (ACIE | ACIC) && !(value & ACD))
        not_simulated("the analog comparator's interrupt and input capture");
}

void analog_begin(void)
{
    static struct unit comparator = {.read = read_comparator, .write = write_comparator};
    add_registers(&comparator, ACSR, 1);
    adc = (struct unit){.read = read_adc, .write = write_adc, .alarm = on_converted, .clock = ADC_CLOCK, .power = BIT(0)};
    add_unit(&adc);
    add_registers(&adc, ADCL, ADMUX - ADCL + 1);
    add_interrupt(chip->adc_vector, (struct interrupt){
        .flags = &io[ADCSRA], .flag = ADIF, .enables = &io[ADCSRA], .enable = ADIE});
}
