// A chess opponent for an Arduino Uno, Nano or Mega.
//
// Open the Serial Monitor at 57600 baud, choose "Newline", and type "help". A chess program can use it as a UCI
// engine. This file is all that touches the hardware; the chess is in the src folder.
#include <avr/sleep.h>

#include "leds.h"
#include "src/player.h"

// At this speed the player keeps up with a list of moves that arrives without a pause.
const long BAUD = 57600;

// Change this to true once the LEDs are wired as leds.h describes.
const bool HAS_LEDS = false;

int player_read(bool wait) {
  // The timer behind millis() ends each sleep within a millisecond, so a byte is never left waiting.
  while (wait && !Serial.available()) sleep_mode();
  return Serial.read();
}

void player_write(char byte) {
  Serial.write(byte);
}

uint32_t player_millis() {
  return millis();
}

// src/player.h describes these hooks, and player_undid.
void player_moved(const struct played_move *move) {
  if (!HAS_LEDS || !move->is_own) return;
  // En passant takes a pawn from a third square.
  if (move->captured != NO_SQUARE && move->captured != move->to) show_for_a_moment(move->captured);
  show_move(move->from, move->to);
  if (move->rook_from != NO_SQUARE) {
    wait_a_moment();
    show_move(move->rook_from, move->rook_to);
  }
}

void player_new_game() {
  if (HAS_LEDS) show_ranks(0);
}

// The winner's first rank is lit, or both for a draw.
void player_game_over(enum result result, enum ending) {
  if (!HAS_LEDS) return;
  wait_a_moment();
  show_ranks(result == WHITE_WINS ? 0x01 : result == BLACK_WINS ? 0x80 : 0x81);
}

void setup() {
  Serial.begin(BAUD);
  set_sleep_mode(SLEEP_MODE_IDLE);
  player_begin();
}

void loop() {
  player_serve();
}
