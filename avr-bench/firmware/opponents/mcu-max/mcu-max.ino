// Lets the mcu-max engine play a match: just enough UCI, for games from the usual start.
// Copy mcu-max.c and mcu-max.h beside this file, and build it for a Mega. An Uno's stack is too small for it.
#include <avr/sleep.h>

#include "mcu-max.h"

const uint32_t LAG_MILLISECONDS = 30;

// The engine tests each move with a search, so a whole line is taken in before any of it is played.
char line[4000];
int plies_played;
uint32_t deadline, nodes;
bool is_out_of_time;
mcumax_move best;

void read_line() {
  size_t length = 0;
  for (int byte; (byte = Serial.read()) != '\n';) {
    if (byte < 0) sleep_mode();
    else if (byte != '\r' && length < sizeof line - 1) line[length++] = byte;
  }
  line[length] = '\0';
}

mcumax_square square_named(const char *name) {
  return ('8' - name[1]) * 16 + name[0] - 'a';
}

void print_square(mcumax_square at) {
  Serial.write('a' + at % 16);
  Serial.write('8' - at / 16);
}

// Each position of a game continues the last, so only its new moves are played.
void play_moves() {
  const char *text = strstr(line, "moves");
  for (int ply = 0; text && (text = strchr(text, ' ')); ply++) {
    text++;
    if (ply == plies_played) {
      mcumax_play_move({square_named(text), square_named(text + 2)});
      plies_played++;
    }
  }
}

void count_node(void *) {
  nodes++;
  if (millis() >= deadline) {
    is_out_of_time = true;
    mcumax_stop_search();
  }
}

// A stopped search gives no move, so each depth is a search of its own, and the deepest that ends in time counts.
void go(uint32_t milliseconds) {
  deadline = millis() + milliseconds - LAG_MILLISECONDS;
  nodes = 0;
  is_out_of_time = false;
  mcumax_set_callback(count_node, NULL);
  for (uint32_t depth = 1; depth < 30 && !is_out_of_time; depth++) {
    mcumax_move found = mcumax_search_best_move(UINT32_MAX, depth);
    if (!is_out_of_time && found.from != MCUMAX_SQUARE_INVALID) best = found;
  }
  mcumax_set_callback(NULL, NULL);
  if (best.from == MCUMAX_SQUARE_INVALID) mcumax_search_valid_moves(&best, 1);

  Serial.print(F("info nodes "));
  Serial.println(nodes);
  Serial.print(F("bestmove "));
  print_square(best.from);
  print_square(best.to);
  bool is_pawn = (mcumax_get_piece(best.from) & 7) <= MCUMAX_PAWN_DOWNSTREAM;
  Serial.println(is_pawn && (best.to / 16 == 0 || best.to / 16 == 7) ? "q" : "");
}

bool line_begins(const char *start) {
  return strncmp(line, start, strlen(start)) == 0;
}

void setup() {
  Serial.begin(57600);
  mcumax_init();
}

void loop() {
  read_line();
  if (line_begins("ucinewgame")) {
    mcumax_init();
    plies_played = 0;
  } else if (line_begins("uci")) {
    Serial.println(F("id name " MCUMAX_ID "\r\nuciok"));
  } else if (line_begins("isready")) {
    Serial.println(F("readyok"));
  } else if (line_begins("position startpos")) {
    play_moves();
    // Even its least search can take seconds in a sharp position. Made here, off the clock, it cannot lose on time.
    best = mcumax_search_best_move(UINT32_MAX, 0);
  } else if (line_begins("go movetime ")) {
    go(atol(line + strlen("go movetime ")));
  }
}
