/* Two faults for UBSan and two for ASan, each in a function of its own. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

volatile int large = INT_MAX;
volatile size_t nine = 9;

static int add(void) { return large + 1; }
static int multiply(void) { return large * 2; }
static void fill(char *block) { memset(block, 1, nine); }
static void copy(char *block) { memcpy(block, "123456789", nine); }

int main(void) {
    char *block = malloc(8);
    large = add() ^ multiply();
    fill(block);
    copy(block);
    free(block);
    return 0;
}
