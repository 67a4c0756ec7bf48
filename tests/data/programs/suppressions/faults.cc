// Faults in pairs. The test marks one of each as not a problem, and wants to see only the other in the next run.
#include <cstdlib>
#include <fcntl.h>
#include <unistd.h>

extern "C" int PMPI_Init(int*, char***);

void* volatile lost;
volatile long sink;

namespace mesh {

template <typename T>
struct Grid {
    T* cells = new T[4]();
    ~Grid() { delete[] cells; }
    T peek(int i) const {
        return cells[i]; // harmless, under a mangled name and in two sizes
    }
    void poke(int i) { cells[i] = 0; }
    static void grow(const char* reason, int size) {
        lost = new T[size]; // harmless
    }
};

} // namespace mesh

extern "C" void twoLeaks() {
    lost = malloc(40); // harmless, beside a real leak
    lost = malloc(56);
}

static void twoBranches(const int* values) {
    if (values[0] > 0) { // harmless
        sink = 1;
    }
    if (values[1] > 0) {
        sink = 2;
    }
}

static void twoWrites(const void* bytes) {
    const int file = open("/dev/null", O_WRONLY);
    sink = write(file, bytes, 4); // harmless
    sink = write(file, bytes, 8);
    close(file);
}

int main(int argc, char** argv) {
    PMPI_Init(&argc, &argv);
    mesh::Grid<int> narrow;
    mesh::Grid<long> wide;
    sink = narrow.peek(4) + wide.peek(4);
    narrow.poke(4);
    mesh::Grid<int>::grow("refine", 9);
    twoLeaks();
    int* undefined = static_cast<int*>(malloc(8));
    twoBranches(undefined);
    twoWrites(undefined);
    free(undefined);
    lost = malloc(24);
    lost = nullptr;
}
