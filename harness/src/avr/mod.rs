//! Measures firmware for `avr`, `demo` and the AVR class of a contest.
