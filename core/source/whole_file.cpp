#include "core/source/whole_file.h"

#include "core/model/qt_text.h"
#include "core/model/text.h"
#include "core/model/user_error.h"

#include <QFile>
#include <QFileInfo>
#include <QSaveFile>

namespace rankscope {
namespace {

bool openAndFill(QFileDevice& file, std::string_view bytes) {
    const QByteArray data = QByteArray::fromRawData(bytes.data(), static_cast<qsizetype>(bytes.size()));
    return file.open(QIODevice::WriteOnly) && file.write(data) == data.size() && file.flush();
}

} // namespace

std::string readWholeFile(const std::string& path, std::size_t mostBytes) {
    const auto refusal = [&](const std::string& reason) { return UserError("Cannot read " + path + ": " + reason); };
    const QFileInfo info(toQString(path));
    if (info.exists() && !info.isFile()) {
        throw refusal("it is not a regular file.");
    }
    if (static_cast<std::size_t>(info.size()) > mostBytes) {
        throw refusal("it is larger than " + byteSize(mostBytes) + ".");
    }
    QFile file(info.filePath());
    if (!file.open(QIODevice::ReadOnly)) {
        throw refusal(file.errorString().toStdString() + ".");
    }
    const QByteArray bytes = file.readAll();
    if (file.error() != QFileDevice::NoError) {
        throw refusal(file.errorString().toStdString() + ".");
    }
    return bytes.toStdString();
}

void replaceFile(const std::string& path, std::string_view bytes) {
    const auto refusal = [&](const QFileDevice& file) {
        return UserError("Cannot write " + path + ": " + file.errorString().toStdString() + ".");
    };
    const QFileInfo info(toQString(path));
    if (info.exists() && !info.isFile()) {
        // A device or a pipe must be written to, not replaced.
        if (QFile device(info.filePath()); !openAndFill(device, bytes)) {
            throw refusal(device);
        }
    } else if (QSaveFile file(info.filePath()); !openAndFill(file, bytes) || !file.commit()) {
        throw refusal(file);
    }
}

} // namespace rankscope
