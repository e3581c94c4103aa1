// The libFuzzer target, which tests/fuzz/run builds. tests/sql replays what it has found.

#include <cstddef>
#include <cstdint>

#include "fuzz/exercise.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fuzz::exercise({reinterpret_cast<const char*>(data), size});
    return 0;
}
