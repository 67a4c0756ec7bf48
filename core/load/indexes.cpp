#include "core/load/indexes.h"

#include "core/load/load.h"
#include "core/model/text.h"
#include "core/model/user_error.h"
#include "core/store/index_file.h"
#include "core/store/packing.h"

#include <QString>
#include <QSysInfo>

#include <algorithm>
#include <set>
#include <tuple>

namespace rankscope {
namespace {

std::string packSources(const std::map<std::string, KeptSource>& sources) {
    Packer out;
    for (const auto& [path, source] : sources) {
        out.text(path);
        out.number(source.hash);
        out.number(source.content ? 1 : 0);
        out.text(source.content.value_or(""));
    }
    return std::move(out.bytes);
}

void unpackSources(std::string_view bytes, std::map<std::string, KeptSource>& sources) {
    for (Unpacker in(bytes); !in.atEnd();) {
        KeptSource& source = sources[std::string(in.text())];
        const std::uint64_t hash = in.number();
        const bool hasContent = in.number() != 0;
        const std::string_view content = in.text();
        if (!source.content) {
            source = {hash, hasContent ? std::optional(std::string(content)) : std::nullopt};
        }
    }
}

/// Tells a file that is in two parts from two files that only have one path.
class SeenFiles {
public:
    explicit SeenFiles(const std::vector<FileFacts>& onDisk) {
        for (const FileFacts& file : onDisk) {
            pathsOnDisk_.insert(file.disk.path);
            namesOnDisk_.emplace(file.disk.name, file.disk.size);
        }
    }

    bool isNew(const FileFacts& file) {
        if (pathsOnDisk_.contains(file.disk.path) || namesOnDisk_.contains({file.disk.name, file.disk.size})) {
            return false;
        }
        // On a shared file system, two hosts see one inode.
        auto& versions = seen_[{file.disk.path + file.member, file.disk.size, file.disk.modified}];
        const bool known = std::any_of(versions.begin(), versions.end(), [&](const auto& version) {
            return version.first == file.origin || version.second == std::pair(file.disk.inode, file.disk.changed);
        });
        versions.emplace_back(file.origin, std::pair(file.disk.inode, file.disk.changed));
        return !known;
    }

private:
    std::set<std::string> pathsOnDisk_;
    std::set<std::pair<std::string, std::uint64_t>> namesOnDisk_;
    std::map<std::tuple<std::string, std::uint64_t, std::int64_t>,
             std::vector<std::pair<StringId, std::pair<std::uint64_t, std::int64_t>>>>
        seen_;
};

} // namespace

std::vector<ListedFile> takeIndexes(std::vector<ListedFile>& files) {
    const auto isLog = [](const ListedFile& file) {
        const std::string& path = file.disk.path;
        const std::string suffix = lowered(path.substr(path.size() - std::min(path.size(), indexSuffix.size())));
        return !file.passedOver.empty() || file.isStream ||
               !(suffix == indexSuffix || (file.named && isIndexFile(path)));
    };
    const auto first = std::stable_partition(std::find_if_not(files.begin(), files.end(), isLog), files.end(), isLog);
    std::vector<ListedFile> indexes(first, files.end());
    files.erase(first, files.end());
    return indexes;
}

void mergeIndexes(const std::vector<ListedFile>& indexes, Store& store, Run& run) {
    if (indexes.empty()) {
        return;
    }
    const bool isWholeRun = indexes.size() == 1 && store.files.empty();
    SeenFiles seen(store.files);
    for (const ListedFile& index : indexes) {
        IndexContent content = readIndexFile(index.disk.path);
        try {
            for (FileFacts& file : unpackStore(content.store, store.catalog)) {
                if (isWholeRun || seen.isNew(file)) {
                    file.part = isWholeRun ? file.part : index.disk.name + "/" + file.part;
                    store.files.push_back(std::move(file));
                }
            }
            unpackSources(content.notes["sources"], run.sources);
        } catch (const DamagedData& error) {
            throw UserError("cannot read the index '" + index.disk.path + "': " + error.what());
        }
        if (store.rankPattern.empty()) {
            store.rankPattern = content.notes["rank-pattern"];
        }
        if (isWholeRun && !content.notes["name"].empty()) {
            run.name = content.notes["name"];
        }
    }
}

void writeIndex(const Run& run, const std::map<std::string, KeptSource>& sources, const std::string& path) {
    std::vector<const FileFacts*> files;
    for (const FileFacts& file : run.store->files) {
        files.push_back(&file);
    }
    writeIndexFile(path,
                   {packStore(run.store->catalog, files, QSysInfo::machineHostName().toStdString()),
                    {{"name", run.name}, {"rank-pattern", run.store->rankPattern}, {"sources", packSources(sources)}}},
                   Compression::Zlib);
}

} // namespace rankscope
