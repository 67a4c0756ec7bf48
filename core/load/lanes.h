#pragma once

#include "core/formats/stream_reader.h"

#include <QFuture>

#include <array>

class QThreadPool;

namespace rankscope {

/// Runs the readers of one large file on other threads, while the caller goes on cutting and labelling its lines.
/// A stream stays in one lane, and a lane is run by one thread at a time, so readers need no locks.
class Lanes {
public:
    static constexpr std::size_t count = 3;

    explicit Lanes(QThreadPool& pool) : pool_(pool) {}
    ~Lanes();
    Lanes(const Lanes&) = delete;
    Lanes& operator=(const Lanes&) = delete;

    void read(std::size_t lane, StreamReader& reader, const Line& line);
    /// Returns when every line has been read.
    void drain();

private:
    struct WaitingLine {
        StreamReader* reader;
        Position position;
        std::uint32_t size;
        bool terminated;
    };
    struct Batch {
        std::vector<WaitingLine> lines;
        std::string text;
    };
    /// Apart in memory, since different threads write them.
    struct Lane {
        alignas(128) Batch filling;
        alignas(128) Batch running;
        QFuture<void> done;
    };

    void launch(Lane& lane);

    QThreadPool& pool_;
    std::array<Lane, count> lanes_;
};

} // namespace rankscope
