#include "core/load/lanes.h"

#include <QtConcurrentRun>

namespace rankscope {

Lanes::~Lanes() {
    for (Lane& lane : lanes_) {
        try {
            lane.done.waitForFinished();
        } catch (...) { // NOLINT(bugprone-empty-catch): work is left only while another exception is on its way.
        }
    }
}

void Lanes::read(std::size_t lane, StreamReader& reader, const Line& line) {
    constexpr std::size_t batchBytes = std::size_t{512} << 10;
    Batch& batch = lanes_[lane].filling;
    batch.lines.push_back({&reader, line.position, static_cast<std::uint32_t>(line.text.size()), line.terminated});
    batch.text += line.text;
    if (batch.text.size() + batch.lines.size() * sizeof(WaitingLine) >= batchBytes) {
        launch(lanes_[lane]);
    }
}

void Lanes::drain() {
    for (Lane& lane : lanes_) {
        launch(lane);
    }
    for (Lane& lane : lanes_) {
        lane.done.waitForFinished();
    }
}

void Lanes::launch(Lane& lane) {
    // If no thread of the pool is free, waiting runs the batch on this one.
    lane.done.waitForFinished();
    std::swap(lane.filling, lane.running);
    lane.filling.lines.clear();
    lane.filling.text.clear();
    lane.done = QtConcurrent::run(&pool_, [&batch = lane.running] {
        const char* text = batch.text.data();
        for (const WaitingLine& line : batch.lines) {
            line.reader->read({.text = {text, line.size}, .position = line.position, .terminated = line.terminated});
            text += line.size;
        }
    });
}

} // namespace rankscope
