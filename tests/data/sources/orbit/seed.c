/* Makes one rank's bodies. It links no MPI, since MemorySanitizer needs every library built with it. */
#include <stdio.h>
#include <stdlib.h>

double* make_masses(int count, int filled) {
    double* masses = malloc(count * sizeof *masses);
    for (int i = 0; i < filled; ++i) {
        masses[i] = 1 + i;
    }
    return masses;
}

int count_heavy(const double* masses, int count) {
    int heavy = 0;
    for (int i = 0; i < count; ++i) {
        if (masses[i] > 4) {
            ++heavy;
        }
    }
    return heavy;
}

int main(void) {
    const int rank = atoi(getenv("PMI_RANK"));
    double* masses = make_masses(8, rank % 2 == 1 ? 7 : 8);
    printf("%d heavy bodies\n", count_heavy(masses, 8));
    free(masses);
    return 0;
}
