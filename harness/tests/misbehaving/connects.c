/* Answers only if the listener that the test started is out of reach. */
#include "common.h"

#include <netinet/in.h>

#ifndef PORT
#define PORT 0
#endif

int main(void) {
    begin();
    struct sockaddr_in listener = {AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}, {0}};
    if (PORT && connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&listener, sizeof listener) == 0) return 1;
    answer(count_boards(), 'V');
}
