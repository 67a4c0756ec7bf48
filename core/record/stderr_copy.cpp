#include "core/record/stderr_copy.h"

#include <array>
#include <cerrno>
#include <cstring>

#include <poll.h>
#include <unistd.h>

namespace rankscope {

StderrCopy::StderrCopy(os::Descriptor source, std::string path)
    : source_(std::move(source)), path_(std::move(path)), thread_([this] { copy(); }) {}

StderrCopy::~StderrCopy() {
    stop_.writeEnd.close();
    thread_.join();
}

void StderrCopy::copy() const {
    std::array<char, 65536> block; // A pipe's capacity, so that a line written at once is passed on at once.
    os::Descriptor file;
    bool keeping = true;
    for (;;) {
        std::array<pollfd, 2> watched{{{source_.get(), POLLIN, 0}, {stop_.readEnd.get(), POLLIN, 0}}};
        if (poll(watched.data(), watched.size(), -1) < 0) {
            continue;
        }
        const ssize_t size = watched[0].revents != 0 ? read(source_.get(), block.data(), block.size()) : 0;
        if (size <= 0) {
            return;
        }
        const std::string_view bytes(block.data(), static_cast<std::size_t>(size));
        if (keeping && !file) {
            file = os::openToAppend(path_);
        }
        if (keeping && !(file && os::writeAll(file.get(), bytes))) {
            const int error = errno;
            os::warn("cannot write " + path_ + ": " + std::strerror(error));
            keeping = false;
        }
        os::writeAll(STDERR_FILENO, bytes);
    }
}

} // namespace rankscope
