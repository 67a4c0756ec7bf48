/* Passes for an MPI library that leaks memory of its own. */
#include <stdlib.h>

static void *volatile table;

static void fill_table(void) {
    table = malloc(72);
    table = NULL;
}

void opal_init(void) {
    fill_table();
}

int PMPI_Init(int *argc, char ***argv) {
    opal_init();
    return 0;
}
