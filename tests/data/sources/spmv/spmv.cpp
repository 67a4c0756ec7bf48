// A banded matrix times a vector. "spmv FAULT RANK..." plants one fault on those ranks.
#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace linear {

template <typename Value, int Width>
class Band {
public:
    explicit Band(std::size_t rows) : rows_(rows), entries_(rows * Width, Value{1}) {}

    template <typename Reduce>
    Value rowTimes(std::size_t row, const Value* x, Reduce reduce) const {
        Value sum{};
        for (int k = 0; k < Width; ++k) {
            sum = reduce(sum, entries_[row * Width + k] * x[row + k]);
        }
        return sum;
    }

    std::size_t rows() const { return rows_; }

private:
    std::size_t rows_;
    std::vector<Value> entries_;
};

template <typename Value, int Width>
[[gnu::noinline]] Value norm(const Band<Value, Width>& band, std::size_t ghosts) {
    const auto x = std::make_unique<Value[]>(band.rows() + ghosts);
    Value total{};
    for (std::size_t row = 0; row < band.rows(); ++row) {
        total += band.rowTimes(row, x.get(), [](Value a, Value b) { return a + b; });
    }
    return total;
}

} // namespace linear

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const bool chosen = argc > 2 && std::find(argv + 2, argv + argc, std::to_string(rank)) != argv + argc;
    const std::string fault = chosen ? argv[1] : "";
    const std::map<std::string, std::size_t> options{{"rows", 64}};
    const std::size_t rows = options.at(fault == "throw" ? "columns" : "rows");
    const std::size_t ghosts = fault == "overrun" ? 1 : 2;
    // Even and odd ranks run different instances of one template.
    double local = rank % 2 == 0 ? norm(linear::Band<double, 3>(rows), ghosts) : norm(linear::Band<float, 3>(rows), ghosts);
    MPI_Allreduce(MPI_IN_PLACE, &local, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0) {
        std::printf("norm %g\n", local);
    }
    MPI_Finalize();
}
