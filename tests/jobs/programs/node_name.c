// Preloaded, it gives a process the host name in NODE_NAME, so that one machine can play several nodes without root.
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

int uname(struct utsname* names) {
    const long result = syscall(SYS_uname, names);
    snprintf(names->nodename, sizeof names->nodename, "%s", getenv("NODE_NAME"));
    return (int)result;
}
