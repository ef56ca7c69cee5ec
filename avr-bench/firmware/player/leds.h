// An example of the hooks: 16 LEDs along two edges of a real board show each move that the player makes.
//
// Wire each pin through a resistor and an LED to ground. Pins 2 to 9 are the files a to h. Pins 10 to 13 and A0 to A3
// are the ranks 1 to 8.
#pragma once

#include <Arduino.h>
#include <util/delay.h>

inline void light(uint8_t pin, bool on) {
  pinMode(pin, OUTPUT);
  digitalWrite(pin, on);
}

// With delay() in its place, the sketch would not fit a Nano.
__attribute__((noinline)) static void wait_a_moment() {
  _delay_ms(700);
}

// Each has a bit for every LED along its edge.
inline void show(uint8_t files, uint8_t ranks) {
  for (uint8_t i = 0; i < 8; i++) {
    light(2 + i, files >> i & 1);
    light(i < 4 ? 10 + i : A0 + i - 4, ranks >> i & 1);
  }
}

inline void show_ranks(uint8_t ranks) {
  show(0, ranks);
}

inline void show_square(uint8_t at) {
  show(1 << at % 8, 1 << at / 8);
}

inline void show_for_a_moment(uint8_t at) {
  show_square(at);
  wait_a_moment();
}

// The piece to lift is shown for a moment. Its new square stays lit.
inline void show_move(uint8_t from, uint8_t to) {
  show_for_a_moment(from);
  show_square(to);
}
