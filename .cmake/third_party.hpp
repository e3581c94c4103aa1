// What the project's own programs precompile. None of our headers is here, so no change of ours makes it stale.
#include <fmt/color.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/hana/define_struct.hpp>
#include <boost/hana/unpack.hpp>
#include <charconv>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <filesystem>
#include <fstream>
#include <functional>
#include <future>
#include <iostream>
#include <list>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <random>
#include <range/v3/view/facade.hpp>
#include <range/v3/view/filter.hpp>
#include <range/v3/view/iota.hpp>
#include <range/v3/view/transform.hpp>
#include <set>
#include <sstream>
#include <thread>
#include <unordered_map>
#include <unordered_set>
#include <variant>

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#elif __has_include(<catch2/catch.hpp>)
#include <catch2/catch.hpp>
#endif

/// Never called. It has the costliest templates instantiated here, once.
inline void instantiate_third_party(const std::string& text) {
    static_cast<void>(nlohmann::json::parse(text).dump());
    static_cast<void>(fmt::format(fmt::emphasis::bold, "{}", text));
}
