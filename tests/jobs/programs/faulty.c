// faulty FAULT RANK: an MPI program in which one rank commits one fault. Tests find each line by its comment.
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int total;

static void fill_cells(int count) {
    int* cells = malloc(8 * sizeof *cells);
    for (int i = 0; i < count; ++i) {
        cells[i] = i; // overflow
    }
    free(cells);
}

static void store(int* target) {
    *target = 1; // crash
}

static void* add_one(void* unused) {
    total += 1; // race
    return unused;
}

static void add_in_two_threads(void) {
    pthread_t threads[2];
    for (int i = 0; i < 2; ++i) {
        pthread_create(&threads[i], NULL, add_one, NULL);
    }
    for (int i = 0; i < 2; ++i) {
        pthread_join(threads[i], NULL);
    }
}

static void await_reply(void) {
    int reply;
    MPI_Recv(&reply, 1, MPI_INT, 0, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // deadlock
}

static void send_unset(void) {
    int* unset = malloc(sizeof *unset);
    MPI_Send(unset, 1, MPI_INT, MPI_PROC_NULL, 7, MPI_COMM_WORLD); // unset
    free(unset);
}

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const char* fault = argc == 3 && atoi(argv[2]) == rank ? argv[1] : "";
    MPI_Barrier(MPI_COMM_WORLD);

    fill_cells(strcmp(fault, "overflow") == 0 ? 9 : 8);
    store(strcmp(fault, "crash") == 0 ? NULL : &total);
    if (strcmp(fault, "kill") == 0) {
        raise(SIGKILL);
    } else if (strcmp(fault, "abort") == 0) {
        MPI_Abort(MPI_COMM_WORLD, 3); // abort
    } else if (strcmp(fault, "race") == 0) {
        add_in_two_threads();
    } else if (strcmp(fault, "deadlock") == 0) {
        await_reply();
    } else if (strcmp(fault, "unset") == 0) {
        send_unset();
    }

    MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); // others wait
    if (rank == 0) {
        printf("total %d\n", total);
    }
    MPI_Finalize();
    return 0;
}
