#pragma once

#include "core/input/listing.h"
#include "core/input/members.h"
#include "core/input/rank_pattern.h"
#include "core/store/facts_builder.h"

namespace rankscope {

/// Reads files into facts. Each thread has its own.
class FileReader {
public:
    /// With a pool, the labelled streams of a large file are shared out to its threads.
    FileReader(Catalog& catalog, const RankPattern& pattern, QThreadPool* pool = nullptr)
        : catalog_(catalog), pattern_(pattern), pool_(pool) {}

    /// One entry for a plain file, one for each member of an archive. `order` is the file's place in the run.
    /// `onBlock` is told of each block read from disk, and cancels by returning false.
    std::vector<FileFacts> read(const ListedFile& file, std::uint64_t order,
                                const std::function<bool(std::size_t)>& onBlock = {});
    /// Reads one file's bytes, already unpacked.
    void readText(ByteSource& bytes, FileFacts& facts, std::uint64_t order = 0, bool named = false);

private:
    CatalogClient catalog_;
    const RankPattern& pattern_;
    QThreadPool* pool_;
    std::unique_ptr<ReadBuffer> buffer_ = std::make_unique<ReadBuffer>();
};

} // namespace rankscope
