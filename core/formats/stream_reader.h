#pragma once

#include "core/formats/reader.h"

namespace rankscope {

bool hasOpener(std::string_view text);

/// Hands the lines of one labelled stream to readers, and makes each reader when its first opener turns up.
class StreamReader {
public:
    explicit StreamReader(ReportSink& sink) : sink_(sink) {}

    /// Sets the line's ordinal.
    void read(Line line);
    void readBlock(std::string_view bytes, Position& position) {
        if (!active_.empty()) {
            active_.front().reader->readBlock(bytes, position);
        }
    }
    void finish();

private:
    struct Active {
        std::unique_ptr<Reader> reader;
        std::uint64_t formatBit;
    };

    bool offer(const Line& line, bool (Reader::*read)(const Line&));

    ReportSink& sink_;
    std::vector<Active> active_;
    std::uint64_t lines_ = 0;
};

} // namespace rankscope
