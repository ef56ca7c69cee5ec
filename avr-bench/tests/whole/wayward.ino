// A UCI player that goes wrong at its first move, in the way that its option Fault names.
#include <avr/sleep.h>
#include <avr/wdt.h>

char fault;

int descend(int depth) {
  volatile char frame[40] = {0};
  return depth ? descend(depth - 1) + frame[depth % 40] : 0;
}

void go() {
  switch (fault) {
    case 'l':
    case 'i': Serial.println("bestmove a1a8"); break;
    case 'w': *(volatile char *)0x5000 = 1; break;
    case 'n': ((void (*)())0)(); break;
    case 'h': cli(); sleep_mode(); break;
    case 'e': TCCR1B = 7; break;
    case 'd': wdt_enable(WDTO_15MS); break;
    case 'o': Serial.println(descend(100)); break;
    case 'm': Serial.println(calloc(1000, 1) != NULL && descend(25)); break;
    case 'r': Serial.println(descend(25)); Serial.println("bestmove 0000"); break;
    case 't': delay(250); Serial.println("bestmove d2d4"); break;
    case 'c': for (int i = 0; i < 2000; i++) Serial.println("info string thinking"); break;
    case 'b':
      pinMode(LED_BUILTIN, OUTPUT);
      digitalWrite(LED_BUILTIN, HIGH);
      delay(100);
      digitalWrite(LED_BUILTIN, LOW);
      Serial.println(millis());
  }
}

void setup() {
  Serial.begin(115200);
}

void loop() {
  if (!Serial.available()) {
    sleep_mode();
    return;
  }
  char line[100] = "";
  Serial.readBytesUntil('\n', line, sizeof line - 1);
  if (!strcmp(line, "uci")) Serial.println("option name Fault type string\nuciok");
  if (!strcmp(line, "isready")) Serial.println("readyok");
  if (!strncmp(line, "setoption name Fault value ", 27)) fault = line[27];
  if (!strncmp(line, "position", 8) && fault == 'l') delay(6000);
  if (!strncmp(line, "go", 2)) go();
}
