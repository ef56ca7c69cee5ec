// Uses the peripherals as sketches do, and prints what it sees. Times are in microseconds.
#include <EEPROM.h>
#include <SPI.h>
#include <Wire.h>
#include <avr/sleep.h>
#include <avr/wdt.h>

volatile unsigned overflows, ticks;
ISR(TIMER2_OVF_vect) { overflows++; }
ISR(WDT_vect) { ticks++; }

void show(const char *name, unsigned long value) {
  Serial.print(name);
  Serial.print(' ');
  Serial.println(value);
  Serial.flush();
}

#define TIME(name, action) do { unsigned long start = micros(); action; show(name, micros() - start); } while (0)

void setup() {
  Serial.begin(115200);
  cli();
  WDTCSR = _BV(WDCE) | _BV(WDE);
  WDTCSR = _BV(WDIE);
  TIMSK2 = _BV(TOIE2);
  sei();
  delay(500);
  TIMSK2 = 0;
  show("timer 2 overflows", overflows);
  show("watchdog ticks", ticks);

  unsigned long before = millis();
  set_sleep_mode(SLEEP_MODE_PWR_DOWN);
  while (ticks < 40) sleep_mode();
  wdt_disable();
  show("millis in power-down", millis() - before);

  analogWrite(9, 64);
  show("pwm pulse", pulseIn(9, HIGH));
  tone(8, 1000);
  show("tone pulse", pulseIn(8, HIGH));
  noTone(8);

  show("floating input", analogRead(A0));
  pinMode(A1, INPUT_PULLUP);
  show("pulled-up input", analogRead(A1));
  TIME("conversion", analogRead(A0));

  show("erased cell", EEPROM.read(1023));
  EEPROM.write(7, 42);
  show("written cell", EEPROM.read(7));
  TIME("eeprom write", EEPROM.write(8, 1); eeprom_busy_wait());

  Wire.begin();
  Wire.beginTransmission(0x27);
  show("i2c status", Wire.endTransmission());
  TIME("i2c address", Wire.requestFrom(0x27, 1));

  SPI.begin();
  SPI.setClockDivider(SPI_CLOCK_DIV128);
  TIME("spi byte", SPI.transfer(1));
}

void loop() {}
