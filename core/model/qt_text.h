#pragma once

#include <QString>

#include <string_view>

namespace rankscope {

/// Core keeps a log's bytes as they came. This is the one place where they become text.
inline QString toQString(std::string_view bytes) {
    return QString::fromUtf8(bytes.data(), static_cast<qsizetype>(bytes.size()));
}

} // namespace rankscope
