#pragma once

#include <stdexcept>

namespace rankscope {

/// A wrong call, or input that cannot be used. The text names the thing and says what is expected.
class UserError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace rankscope
