#include "core/formats/reader.h"

namespace rankscope {

const std::vector<Format>& allFormats() {
    static const std::vector<Format> formats{};
    return formats;
}

} // namespace rankscope
