#include "core/input/text_source.h"

#include <QStringDecoder>

#include <utility>

namespace rankscope {

TextSource::TextSource(ByteSource& bytes) : bytes_(bytes), head_(bytes.next()) {
    if (const auto encoding = QStringConverter::encodingForData(QByteArrayView(head_))) {
        decoder_ = std::make_unique<QStringDecoder>(*encoding);
        head_ = decoded(head_);
    }
}

TextSource::~TextSource() = default;

std::string_view TextSource::next() {
    if (!head_.empty()) {
        return std::exchange(head_, {});
    }
    return decoder_ ? decoded(bytes_.next()) : bytes_.next();
}

std::string_view TextSource::decoded(std::string_view block) {
    buffer_ = QString(decoder_->decode(QByteArrayView(block))).toStdString();
    // A block may hold only the start of a character.
    return buffer_.empty() && !block.empty() ? decoded(bytes_.next()) : buffer_;
}

} // namespace rankscope
