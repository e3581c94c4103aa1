#pragma once

#include <cstdint>

/// The Native format, as the HTTP interface has it, is a row of blocks. A block has its numbers of columns and of rows,
/// and for each column its name, its type, a prefix with the versions of its encodings, and its values.
namespace pushdown::detail::native {

// In a prefix.
inline constexpr std::uint64_t dictionary_version = 1;
inline constexpr std::uint64_t json_as_text = 1;

/// A LowCardinality opens with these flags, and in the lowest byte n for keys of 2^n bytes. Then come its dictionary
/// and its keys, each after a count. The first entry of a Nullable's dictionary stands for NULL.
inline constexpr std::uint64_t shared_dictionary = 1U << 8U;
inline constexpr std::uint64_t own_dictionary = 1U << 9U;

}  // namespace pushdown::detail::native
