#include "core/model/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace rankscope {

std::uint64_t hashOf(std::string_view bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

} // namespace rankscope
