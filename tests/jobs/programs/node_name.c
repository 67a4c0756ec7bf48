// Preloaded, it gives a process the host name in NODE_NAME, so that one machine can play several nodes without root.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int gethostname(char* name, size_t size) {
    snprintf(name, size, "%s", getenv("NODE_NAME"));
    return 0;
}
