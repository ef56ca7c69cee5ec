//! Tests of the avr commands.
