#include "core/load/file_reader.h"

#include "core/formats/stream_reader.h"
#include "core/input/content.h"
#include "core/input/label_splitter.h"
#include "core/input/text_source.h"
#include "core/model/limits.h"
#include "core/model/text.h"

#include <algorithm>
#include <set>

namespace rankscope {
namespace {

/// Takes one file's lines apart by label, and gives each stream its readers.
class FileStreams : public LineReceiver, private PieceReceiver {
public:
    FileStreams(CatalogClient& catalog, FileFacts& facts, std::uint64_t order, const RankPattern& pattern)
        : catalog_(catalog), facts_(facts), order_(order), splitter_(*this, pattern), unlabelled_(streamOf({})) {}

    void line(std::string_view text, Position position, bool terminated) override {
        current_.position = position;
        current_.terminated = terminated;
        splitter_.split(text);
    }

    std::size_t block(std::string_view bytes, Position position) override {
        return last_ == &unlabelled_ ? unlabelled_.reader.readBlock(bytes, position) : 0;
    }

    void refused(const std::string& reason) override { markIncomplete(facts_, reason); }

    void finish() {
        splitter_.finish();
        for (LabelledStream& stream : streams_) {
            stream.reader.finish();
        }
        const bool hasDiagnostics = !facts_.streams.empty();
        const bool loneNumberIsNoRank = hasLoneNumberThatIsNoRank();
        for (LabelledStream& stream : streams_) {
            const bool doubted = loneNumberIsNoRank && stream.label.style == LabelStyle::Colon;
            if (doubted || !splitter_.givesRank(stream.label)) {
                for (const std::uint32_t index : stream.sink.streams()) {
                    facts_.streams[index].labelRank = noRank;
                }
            } else if (stream.label.rank != noRank && showsThatRankRan(stream, hasDiagnostics)) {
                stream.sink.keepLabel();
            }
        }
    }

private:
    struct LabelledStream {
        LabelledStream(const Label& ofLines, FactsSink made) : label(ofLines), sink(std::move(made)) {}

        Label label;
        FactsSink sink;
        StreamReader reader{sink};
        LabelledStream* follower = nullptr; ///< The stream that came next the last time: a good guess for this time.
    };

    /// A program's own "[7]" or a data file's "7:" must not make a rank out of nothing.
    bool showsThatRankRan(const LabelledStream& stream, bool hasDiagnostics) const {
        const LabelStyle style = stream.label.style;
        return stream.sink.streams().empty() &&
               (style == LabelStyle::Tag || style == LabelStyle::Pattern ||
                (hasDiagnostics && style != LabelStyle::HostAndRank && diagnosedStyles_.contains(style)));
    }

    /// CTest puts its test's number before every line. With only one number in the file, the messages under it tell.
    bool hasLoneNumberThatIsNoRank() {
        const LabelledStream* lone = nullptr;
        std::size_t numbers = 0;
        for (const LabelledStream& stream : streams_) {
            if (!stream.sink.streams().empty()) {
                diagnosedStyles_.insert(stream.label.style);
            }
            if (stream.label.style == LabelStyle::Colon && stream.label.rank != noRank) {
                lone = &stream;
                ++numbers;
            }
        }
        if (numbers != 1) {
            return false;
        }
        std::set<std::int64_t> pids;
        bool otherRank = false;
        for (const std::uint32_t index : lone->sink.streams()) {
            const Stream& stream = facts_.streams[index];
            pids.insert(stream.pid);
            otherRank = otherRank || (stream.statedRank != noRank && stream.statedRank != stream.labelRank);
        }
        pids.erase(0);
        return pids.size() > 1 || otherRank || splitter_.sawTimeStamps();
    }

    void piece(const Label& label, std::string_view text) override {
        const std::uint64_t key = label.key();
        if (last_->label.key() != key) {
            if (last_->follower == nullptr || last_->follower->label.key() != key) {
                last_->follower = &streamOf(label);
            }
            last_ = last_->follower;
        }
        current_.text = text;
        last_->reader.read(current_);
    }

    bool opensReport(std::string_view text) const override { return hasOpener(text); }

    LabelledStream& streamOf(Label label) {
        const auto known = streamOfKey_.find(label.key());
        if (known != streamOfKey_.end()) {
            return *known->second;
        }
        // A data file with a number before each line would otherwise take memory in line with its length.
        if (streams_.size() > limits::labelsInFile) {
            refused("it has more than " + counted(limits::labelsInFile, "label") + "; the rest were not told apart");
            return unlabelled_;
        }
        const Stream facts{.labelRank = label.rank,
                           .host = catalog_.intern(label.host),
                           .labelFromPattern = label.style == LabelStyle::Pattern,
                           .pid = label.pid};
        label.host = {};
        LabelledStream& stream = streams_.emplace_back(label, FactsSink(catalog_, facts_, order_, facts));
        streamOfKey_.emplace(label.key(), &stream);
        return stream;
    }

    CatalogClient& catalog_;
    FileFacts& facts_;
    std::uint64_t order_;
    LabelSplitter splitter_;
    std::deque<LabelledStream> streams_;
    std::unordered_map<std::uint64_t, LabelledStream*> streamOfKey_;
    LabelledStream& unlabelled_;
    LabelledStream* last_ = &unlabelled_;
    std::set<LabelStyle> diagnosedStyles_;
    Line current_;
};

} // namespace

std::vector<FileFacts> FileReader::read(const ListedFile& file, std::uint64_t order,
                                        const std::function<bool(std::size_t)>& onBlock) {
    std::vector<FileFacts> all;
    const auto add = [&](FileStatus status, const std::string& note) -> FileFacts& {
        all.push_back({.disk = file.disk, .status = status, .note = note, .modified = file.disk.modified});
        return all.back();
    };
    if (!file.passedOver.empty() || (file.disk.size == 0 && !file.isStream)) {
        add(file.unreadable ? FileStatus::Unreadable : FileStatus::Skipped,
            file.passedOver.empty() ? "empty" : file.passedOver);
        return all;
    }
    FileSource source(file.disk.path, file.disk.size, buffer_);
    if (!source.failure.empty()) {
        add(FileStatus::Unreadable, source.failure);
        return all;
    }
    source.onBlock = onBlock;
    const std::string problem = forEachMember(source, [&](const Member& member, ByteSource& bytes) {
        FileFacts& facts = add(FileStatus::Skipped, member.passedOver);
        facts.member = member.name;
        facts.modified = member.name.empty() ? facts.modified : member.modified;
        facts.seekable = member.verbatim && !file.isStream;
        if (member.passedOver.empty()) {
            readText(bytes, facts, order, file.named && member.name.empty());
        }
        facts.bytes = member.verbatim ? std::max(facts.bytes, file.disk.size) : facts.bytes;
        return true;
    });
    if (!problem.empty() || all.empty()) {
        add(problem.empty() ? FileStatus::Skipped : FileStatus::Incomplete, problem.empty() ? "empty" : problem);
    }
    return all;
}

void FileReader::readText(ByteSource& bytes, FileFacts& facts, std::uint64_t order, bool named) {
    TextSource text(bytes);
    facts.seekable = facts.seekable && !text.hadMark();
    if (const std::string_view reason = whyNotALog(facts.path(), text.head(), named); !reason.empty()) {
        facts.note = reason;
        facts.isCore = isCoreFile(text.head());
        return;
    }
    FileStreams streams(catalog_, facts, order, pattern_);
    LineCutter cutter(streams);
    for (std::string_view block = text.next(); !block.empty() && cutter.feed(block); block = text.next()) {
    }
    cutter.finish();
    streams.finish();
    facts.bytes = cutter.position().offset;
    facts.lines = cutter.position().line - 1;

    const bool hasDiagnostics = !facts.occurrences.empty() || !facts.hints.empty();
    if (!bytes.failure.empty()) {
        markIncomplete(facts, bytes.failure);
    } else if (!hasDiagnostics) {
        facts.status = FileStatus::Skipped;
        facts.note = !facts.note.empty() ? facts.note : facts.bytes == 0 ? "empty" : "no diagnostics in it";
    } else if (facts.status != FileStatus::Incomplete) {
        facts.status = FileStatus::Read;
    }
    facts.occurrences.shrink_to_fit();
    facts.hints.shrink_to_fit();
    facts.numbers.shrink_to_fit();
}

} // namespace rankscope
