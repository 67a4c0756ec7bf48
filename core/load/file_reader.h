#pragma once

#include "core/input/listing.h"
#include "core/input/rank_pattern.h"
#include "core/store/facts_builder.h"

namespace rankscope {

class ByteSource;

/// Reads files into facts, on one thread.
class FileReader {
public:
    FileReader(Catalog& catalog, const RankPattern& pattern) : catalog_(catalog), pattern_(pattern) {}

    /// One entry for a plain file, one for each member of an archive. `order` is the file's place in the run.
    /// `onBlock` is told of each block read from disk, and cancels by returning false.
    std::vector<FileFacts> read(const ListedFile& file, std::uint64_t order,
                                const std::function<bool(std::size_t)>& onBlock = {});
    /// Reads one file's bytes, already unpacked.
    void readText(ByteSource& bytes, FileFacts& facts, std::uint64_t order = 0, bool named = false);

private:
    CatalogClient catalog_;
    const RankPattern& pattern_;
    std::vector<char> buffer_;
};

} // namespace rankscope
