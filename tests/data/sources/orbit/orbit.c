/* Bodies on a ring of ranks. "orbit FAULT RANK" plants one fault on that rank; "all" is every rank. */
#include <assert.h>
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BODIES = 32, STEPS = 4 };

struct body {
    double x, v, mass;
};

static int rank, size;
static const char* fault = "";
static long collisions;

static int planted(const char* name, int step) {
    return step == 2 && strcmp(fault, name) == 0;
}

struct body* heaviest(struct body* bodies, int step) {
    return planted("crash", step) ? NULL : &bodies[BODIES - 1];
}

void kick(struct body* bodies, int step) {
    struct body* centre = heaviest(bodies, step);
    centre->v = 0;
    for (int i = 0; i < BODIES; ++i) {
        assert(bodies[i].mass > 0);
        bodies[i].v += (centre->x - bodies[i].x) / bodies[i].mass;
    }
}

void pass_on(struct body* bodies, int step) {
    const int tag = planted("bad-tag", step) ? -7 : step;
    MPI_Sendrecv_replace(bodies, 3 * BODIES, MPI_DOUBLE, (rank + 1) % size, tag, (rank + size - 1) % size, step,
                         MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

void* count_collisions(void* unused) {
    collisions += 1;
    return unused;
}

void count_in_threads(void) {
    pthread_t threads[2];
    for (int i = 0; i < 2; ++i) {
        pthread_create(&threads[i], NULL, count_collisions, NULL);
    }
    for (int i = 0; i < 2; ++i) {
        pthread_join(threads[i], NULL);
    }
}

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (argc == 3 && (strcmp(argv[2], "all") == 0 || atoi(argv[2]) == rank)) {
        fault = argv[1];
    }
    MPI_Comm half;
    MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &half);
    struct body* bodies = malloc(BODIES * sizeof *bodies);
    for (int i = 0; i < BODIES; ++i) {
        bodies[i] = (struct body){rank + i, 0, 1 + i};
    }
    for (int step = 0; step < STEPS; ++step) {
        if (planted("assert", step)) {
            bodies[3].mass = 0;
        } else if (planted("abort", step)) {
            fprintf(stderr, "orbit: energy is not conserved\n");
            MPI_Abort(half, 12);
        } else if (planted("exit", step)) {
            exit(0);
        } else if (planted("race", step)) {
            count_in_threads();
        }
        kick(bodies, step);
        pass_on(bodies, step);
        MPI_Barrier(MPI_COMM_WORLD);
        if (rank == 0) {
            printf("step %d done\n", step);
        }
    }
    free(bodies);
    MPI_Comm_free(&half);
    MPI_Finalize();
    return 0;
}
