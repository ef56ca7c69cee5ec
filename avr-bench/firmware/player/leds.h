// An example of the move hook: 16 LEDs along two edges of a real board show each move that the player makes.
//
// Wire each pin through a resistor and an LED to ground. Pins 2 to 9 are the files a to h. Pins 10 to 13 and A0 to A3
// are the ranks 1 to 8.
#pragma once

#include <Arduino.h>

inline void light(uint8_t pin, bool on) {
  pinMode(pin, OUTPUT);
  digitalWrite(pin, on);
}

inline void show_square(uint8_t at) {
  for (uint8_t i = 0; i < 8; i++) {
    light(2 + i, i == at % 8);
    light(i < 4 ? 10 + i : A0 + i - 4, i == at / 8);
  }
}

// The piece to lift is shown for a moment. Its new square stays lit.
inline void show_move(uint8_t from, uint8_t to) {
  show_square(from);
  delay(700);
  show_square(to);
}
