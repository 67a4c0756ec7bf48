#include "core/source/symbols.h"

#include "core/model/demangle.h"
#include "core/model/text.h"
#include "core/model/user_error.h"

#include <QFileInfo>
#include <QProcess>
#include <QStandardPaths>

#include <algorithm>
#include <map>
#include <set>

namespace rankscope {
namespace {

/// Runs one of binutils' programs, or LLVM's stand-in for it. llvm-addr2line is llvm-symbolizer under another name.
std::string runBinutil(const QString& name, const QStringList& arguments, const QByteArray& input = {}) {
    QString program = QStandardPaths::findExecutable(name);
    program = program.isEmpty() ? QStandardPaths::findExecutable(QStringLiteral("llvm-") + name) : program;
    if (program.isEmpty()) {
        throw UserError("--binary needs " + name.toStdString() + " or llvm-" + name.toStdString() +
                        " on the PATH. It is in the package binutils.");
    }
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(QStringLiteral("LC_ALL"), QStringLiteral("C"));
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(program, arguments);
    process.write(input);
    process.closeWriteChannel();
    constexpr int longestWait = 10 * 60 * 1000;
    if (!process.waitForFinished(longestWait)) {
        throw UserError(program.toStdString() + " did not finish: " + process.errorString().toStdString());
    }
    return process.readAllStandardOutput().toStdString();
}

/// An executable or shared library on this machine.
class Binary {
public:
    explicit Binary(const std::string& path) : given_(path) {
        const QFileInfo file(QString::fromStdString(path));
        if (!file.isFile() || !file.isReadable()) {
            throw UserError("Cannot read the binary " + path +
                            ". --binary expects the program or library that was run.");
        }
        path_ = file.canonicalFilePath();
        const std::string header = runBinutil(QStringLiteral("readelf"), {QStringLiteral("-hn"), path_});
        if (!contains(header, "ELF Header:")) {
            throw UserError(path + " is not an ELF file. --binary expects the program or library that was run.");
        }
        relocatable_ = contains(between(header, "Type:", "\n"), "DYN");
        buildId_ = trimmed(between(header, "Build ID:", "\n"));
        // A library goes by its link's name in one log and by its file's in another; debug files add a suffix.
        for (const QString& name : {file.fileName(), QFileInfo(path_).fileName()}) {
            names_.insert((name.endsWith(u".debug") ? name.chopped(6) : name).toStdString());
        }
    }

    const std::string& given() const { return given_; }
    const std::string& buildId() const { return buildId_; }
    bool relocatable() const { return relocatable_; }
    bool isObjectOf(const Frame& frame) const {
        return names_.contains(std::string(baseName(frame.object))) || (!buildId_.empty() && frame.buildId == buildId_);
    }

    /// By demangled name. 0 for a name that several functions have.
    std::map<std::string, std::uint64_t> functionAddresses() const {
        std::map<std::string, std::uint64_t> addresses;
        const QString nm = QStringLiteral("nm");
        const std::string table =
            runBinutil(nm, {QStringLiteral("-g"), path_}) + runBinutil(nm, {QStringLiteral("-D"), path_});
        for (std::string_view row : split(table, '\n')) {
            const auto address = takeNumber(row, 16);
            if (address && (skip(row, " T ") || skip(row, " W "))) {
                auto& known = addresses.try_emplace(demangled(row.substr(0, row.find('@'))), *address).first->second;
                known = known == *address ? known : 0;
            }
        }
        return addresses;
    }

    /// The calls at each address that the binary knows anything of, inlined ones first.
    std::map<std::uint64_t, std::vector<Frame>> callsAt(const std::set<std::uint64_t>& addresses) const {
        QByteArray input;
        for (const std::uint64_t address : addresses) {
            input += "0x" + QByteArray::number(static_cast<qulonglong>(address), 16) + '\n';
        }
        const std::string output = runBinutil(QStringLiteral("addr2line"), {QStringLiteral("-afie"), path_}, input);
        // Each address is echoed, and followed by a line for the function and one for the place of each call.
        std::map<std::uint64_t, std::vector<Frame>> calls;
        std::uint64_t address = 0;
        const auto lines = split(output, '\n');
        for (std::size_t i = 0; i + 1 < lines.size(); ++i) {
            if (std::string_view line = lines[i]; skip(line, "0x")) {
                address = parseNumber(line, 16).value_or(0);
                continue;
            }
            const std::string_view function = lines[i];
            std::string_view place = lines[++i];
            place = place.substr(0, place.find(" (discriminator"));
            const auto colon = std::min(place.rfind(':'), place.size());
            const auto number = parseNumber(place.substr(std::min(colon + 1, place.size()))).value_or(0);
            if (function != "??") {
                calls[address].push_back({.function = demangled(function),
                                          .file = std::string(number == 0 ? "" : place.substr(0, colon)),
                                          .line = static_cast<std::int32_t>(number)});
            }
        }
        return calls;
    }

private:
    std::string given_;
    QString path_;
    std::set<std::string> names_;
    std::string buildId_;
    bool relocatable_ = false;
};

/// Resolves the frames of one binary.
class BinaryResolver {
public:
    BinaryResolver(const Binary& binary, std::vector<const Frame*> frames) : frames_(std::move(frames)) {
        // Valgrind gives whole addresses, and loads a relocatable program at one of these, depending on its version.
        biases_ =
            binary.relocatable() ? std::vector<std::uint64_t>{0, 0x108000, 0x4000000} : std::vector<std::uint64_t>{0};
        if (std::ranges::any_of(frames_, [](const Frame* frame) { return frame->offsetInFunction; })) {
            functions_ = binary.functionAddresses();
        }
        std::set<std::uint64_t> addresses;
        for (const Frame* frame : frames_) {
            for (const std::uint64_t bias : biases_) {
                addresses.insert(addressOf(*frame, bias));
            }
        }
        calls_ = binary.callsAt(addresses);
        calls_.erase(0);
        // A wrong bias lands in functions at random. The right one finds the names that the log gives, and main.
        for (const std::uint64_t bias : biases_) {
            support_[bias] = std::ranges::count_if(frames_, [&](const Frame* frame) {
                const auto* calls = frame->offsetInFunction ? nullptr : callsOf(*frame, bias);
                return calls != nullptr && (!frame->function.empty() || calls->back().function == "main" ||
                                            calls->back().function == "_start");
            });
        }
    }

    /// Empty if nothing is known at its address, or if the address could be read in two ways.
    std::vector<Frame> resolve(const Frame& frame) const {
        const std::vector<Frame>* best = nullptr;
        std::ptrdiff_t bestSupport = -1;
        for (const auto& [bias, support] : support_) {
            const auto* calls = callsOf(frame, bias);
            if (calls != nullptr && support >= bestSupport) {
                best = support > bestSupport ? calls : nullptr;
                bestSupport = support;
            }
        }
        if (best == nullptr || (best->front().line == 0 && !frame.function.empty())) {
            return {};
        }
        std::vector<Frame> resolved = *best;
        for (Frame& call : resolved) {
            call.object = frame.object;
            call.buildId = frame.buildId;
            call.offset = call.line == 0 ? frame.offset : 0;
        }
        return resolved;
    }

private:
    /// 0 if it has none under this bias.
    std::uint64_t addressOf(const Frame& frame, std::uint64_t bias) const {
        if (!frame.offsetInFunction) {
            return frame.offset > bias ? frame.offset - bias : 0;
        }
        const auto function = functions_.find(frame.function);
        return bias != 0 || function == functions_.end() || function->second == 0 ? 0 : function->second + frame.offset;
    }

    /// Null also if they contradict the function that the log names.
    const std::vector<Frame>* callsOf(const Frame& frame, std::uint64_t bias) const {
        const auto found = calls_.find(addressOf(frame, bias));
        if (found == calls_.end()) {
            return nullptr;
        }
        const auto plain = [](const std::string& function) {
            const std::string name = shortName(function);
            const std::string_view last = std::string_view(name).substr(name.rfind(':') + 1);
            return std::string(last.substr(0, std::min(last.find_first_of(".<"), last.find_last_not_of('_') + 1)));
        };
        const bool agrees = frame.function.empty() || frame.offsetInFunction ||
                            std::ranges::any_of(found->second, [&](const Frame& call) {
                                return plain(call.function) == plain(frame.function);
                            });
        return agrees ? &found->second : nullptr;
    }

    std::vector<const Frame*> frames_;
    std::vector<std::uint64_t> biases_;
    std::map<std::string, std::uint64_t> functions_;
    std::map<std::uint64_t, std::vector<Frame>> calls_;
    std::map<std::uint64_t, std::ptrdiff_t> support_;
};

/// Returns a notice if the binary is of no use.
std::string resolveWithBinary(const Binary& binary, std::span<const Frame> frames, Symbols& symbols) {
    std::vector<const Frame*> wanted;
    bool named = false;
    for (const Frame& frame : frames) {
        if (!binary.isObjectOf(frame)) {
            continue;
        }
        named = true;
        if (!frame.buildId.empty() && frame.buildId != binary.buildId()) {
            return binary.given() + " was not used: its build id is " +
                   (binary.buildId().empty() ? "missing" : binary.buildId()) + ", but the logs are of " +
                   frame.buildId + ".";
        }
        if (frame.line == 0 && (frame.offset != 0 || frame.offsetInFunction)) {
            wanted.push_back(&frame);
        }
    }
    if (!named) {
        return binary.given() + " was not used: no frame in the logs lies in a file of that name.";
    }
    if (wanted.empty()) {
        return {};
    }
    const BinaryResolver resolver(binary, wanted);
    bool gaveLines = false;
    for (const Frame* frame : wanted) {
        if (std::vector<Frame> resolved = resolver.resolve(*frame); !resolved.empty()) {
            gaveLines |= resolved.front().line > 0;
            symbols.frames[static_cast<std::size_t>(frame - frames.data())] = std::move(resolved);
        }
    }
    return gaveLines ? ""
                     : binary.given() +
                           " gave no lines: it must be the build that was run, compiled with -g and not stripped.";
}

} // namespace

Symbols resolveSymbols(std::span<const Frame> frames, std::span<const std::string> binaries) {
    Symbols symbols;
    symbols.frames.resize(frames.size());
    for (const std::string& path : binaries) {
        if (std::string notice = resolveWithBinary(Binary(path), frames, symbols); !notice.empty()) {
            symbols.notices.push_back(std::move(notice));
        }
    }
    return symbols;
}

} // namespace rankscope
