#pragma once

#include <functional>
#include <string_view>

namespace pushdown {

/// Gives the next piece of some data, which must stay valid until the next call, and an empty one at the end.
using chunk_source = std::function<std::string_view()>;

/// The format in which every connection gives typed rows.
inline constexpr std::string_view row_format = "RowBinaryWithNamesAndTypes";

}  // namespace pushdown
