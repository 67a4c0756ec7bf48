#include "core/model/demangle.h"

#include "core/model/text.h"

#include <cstdlib>
#include <memory>

#include <cxxabi.h>

namespace rankscope {

std::string demangled(std::string_view name) {
    // The demangler's output can grow exponentially with a crafted name; real names are far shorter than this.
    constexpr std::size_t longestMangled = 1024;
    if (name.starts_with("_Z") && name.size() <= longestMangled) {
        const std::unique_ptr<char, void (*)(void*)> text(
            abi::__cxa_demangle(std::string(name).c_str(), nullptr, nullptr, nullptr), std::free);
        return text ? std::string(text.get()) : std::string(name);
    }
    if (const auto at = name.find("_MOD_"); name.starts_with("__") && at != std::string_view::npos && at > 2) {
        return std::string(name.substr(2, at - 2)).append("::").append(name.substr(at + 5));
    }
    // Intel Fortran. A name that its traceback cut short has no last underscore, and stays as it is.
    if (const auto at = name.find("_mp_");
        name.ends_with('_') && at != std::string_view::npos && isLetter(name.front()) && at + 5 < name.size()) {
        return std::string(name.substr(0, at)).append("::").append(name.substr(at + 4, name.size() - at - 5));
    }
    return std::string(name);
}

} // namespace rankscope
