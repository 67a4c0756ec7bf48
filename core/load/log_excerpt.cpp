#include "core/load/log_excerpt.h"

#include "core/input/label_splitter.h"
#include "core/input/line_cutter.h"
#include "core/input/text_source.h"
#include "core/model/qt_text.h"
#include "core/model/scan.h"
#include "core/model/text.h"
#include "core/store/store.h"

#include <QFileInfo>

#include <algorithm>

namespace rankscope {
namespace {

/// How far to look around the place, where other ranks' lines fill most of the file.
constexpr std::uint64_t excerptReach = std::uint64_t{32} << 20;
constexpr std::size_t longestShownLine = 4096;

class ExcerptCollector : public LineReceiver, private PieceReceiver {
public:
    ExcerptCollector(const Run& run, const LogPlace& place, std::size_t before, std::size_t after,
                     std::uint32_t process)
        : place_(place), before_(before), after_(after), pattern_(run.store->rankPattern), splitter_(*this, pattern_) {
        if (process == noProcess) {
            return;
        }
        const Process& wanted = run.processes[process];
        for (const Stream& stream : run.store->files[place.file].streams) {
            rank_ = stream.labelRank != noRank && stream.labelRank == wanted.rank ? wanted.rank : rank_;
            pid_ = stream.pid == wanted.pid ? wanted.pid : pid_;
        }
    }

    void line(std::string_view text, Position position, bool /*terminated*/) override {
        if (position.line > place_.line && (following_ == after_ || position.offset > place_.offset + excerptReach)) {
            full = true;
        }
        if (full || (position.line != place_.line && !isWanted(text))) {
            return;
        }
        lines.push_back({position.line, position.offset, std::string(text.substr(0, longestShownLine))});
        following_ += position.line > place_.line ? 1 : 0;
        if (position.line < place_.line && lines.size() > before_) {
            lines.pop_front();
            dropped = true;
        }
    }

    std::deque<LogLine> lines;
    bool full = false;
    bool dropped = false;

private:
    bool isWanted(std::string_view text) {
        if (rank_ == noRank && pid_ == 0) {
            return true;
        }
        wanted_ = false;
        splitter_.split(text);
        return wanted_;
    }

    void piece(const Label& label, std::string_view text) override {
        if (rank_ != noRank) {
            wanted_ = wanted_ || label.rank == rank_;
            return;
        }
        // "==4121==", "==00:00:01:07.250 4121==" or "[cn07:04121]". A line with no such mark may be anyone's.
        std::string_view mark = text.starts_with("==") ? between(text, "==", "==") : "";
        if (text.starts_with('[') && contains(between(text, "[", "]"), ":")) {
            mark = between(text, "[", "]");
        }
        const auto pid = parseNumber(mark.substr(mark.find_last_of(": ") + 1));
        wanted_ = wanted_ || !pid || *pid == 0 || static_cast<std::int64_t>(*pid) == pid_;
    }

    LogPlace place_;
    std::size_t before_;
    std::size_t after_;
    std::size_t following_ = 0;
    Rank rank_ = noRank;
    std::int64_t pid_ = 0;
    bool wanted_ = false;
    RankPattern pattern_;
    LabelSplitter splitter_;
};

/// The start of a line some way before the place.
Position startBefore(const DiskFile& disk, const LogPlace& place, std::uint64_t reach, ReadBuffer& buffer) {
    if (place.offset <= reach) {
        return {0, 1};
    }
    const std::uint64_t from = place.offset - reach;
    FileSource source(disk.path, place.offset, buffer, from);
    Position start{place.offset, place.line};
    for (std::uint64_t at = from; at < place.offset;) {
        const std::string_view block = source.next().substr(0, place.offset - at);
        if (block.empty()) {
            break;
        }
        if (const auto end = block.find('\n'); end != std::string_view::npos && start.offset == place.offset) {
            start = {at + end + 1, place.line + 1};
        }
        start.line -= countOf('\n', block);
        at += block.size();
    }
    return start;
}

} // namespace

LogExcerpt readLog(const Run& run, const LogPlace& place, std::size_t linesBefore, std::size_t linesAfter,
                   std::uint32_t onlyProcess) {
    const FileFacts& file = run.store->files.at(place.file);
    const QFileInfo onDisk(toQString(file.disk.path));
    if (file.disk.path == "-" || !onDisk.isFile()) {
        return {.problem = file.origin != StringId{} ? "The log is not on this machine; the index holds one text of it."
                           : file.disk.size == 0     ? "The log was read from a pipe, and cannot be read again."
                                                     : "The file is no longer there."};
    }
    // A log that has only grown still holds its earlier lines.
    const auto size = static_cast<std::uint64_t>(onDisk.size());
    if (size < file.disk.size || (file.origin != StringId{} && size != file.disk.size)) {
        return {.problem = "The file has changed since the run was read."};
    }
    const auto buffer = std::make_unique<ReadBuffer>();
    const std::uint64_t reach = onlyProcess == noProcess ? (linesBefore + 1) * 512 : excerptReach / 4;
    const Position start = file.seekable ? startBefore(file.disk, place, reach, *buffer) : Position{0, 1};
    ExcerptCollector collector(run, place, linesBefore, linesAfter, onlyProcess);
    const auto collect = [&](auto& blocks) {
        LineCutter cutter(collector, start);
        for (auto block = blocks.next(); !block.empty() && cutter.feed(block) && !collector.full;
             block = blocks.next()) {
        }
        cutter.finish();
    };
    FileSource source(file.disk.path, size, *buffer, start.offset);
    if (file.seekable) {
        collect(source);
    } else {
        forEachMember(source, [&](const Member& member, ByteSource& bytes) {
            if (member.name == file.member) {
                TextSource text(bytes);
                collect(text);
            }
            return member.name != file.member;
        });
    }
    return {.lines = {collector.lines.begin(), collector.lines.end()},
            .moreBefore = collector.dropped || start.offset != 0,
            .moreAfter = collector.full,
            .problem = collector.lines.empty() ? source.failure : ""};
}

} // namespace rankscope
