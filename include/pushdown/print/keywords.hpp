#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "pushdown/support/list.hpp"
#include "pushdown/support/text.hpp"

namespace pushdown::detail {

/// Finds a word, in any letter case, in a fixed table. Most words are in none, and are turned away by one probe.
template <class Entry, std::size_t Size>
class keyword_index {
public:
    /// An entry is a word, or has one as its `spelling`.
    constexpr explicit keyword_index(const Entry (&entries)[Size]) : entries_{entries} {
        for (std::size_t i = 0; i < Size; ++i) {
            unsigned slot = word_of(entries + i).hash % slots;
            while (places_[slot] != 0) slot = (slot + 1) % slots;
            places_[slot] = static_cast<std::uint8_t>(i + 1);
        }
    }

    /// The entry's index, or `none`.
    constexpr int find(const text& word) const {
        for (unsigned slot = word.hash % slots; places_[slot] != 0; slot = (slot + 1) % slots)
            if (equal_ignoring_case(word_of(entries_ + (places_[slot] - 1)), word)) return places_[slot] - 1;
        return none;
    }
    constexpr bool contains(const text& word) const { return places_[word.hash % slots] != 0 && find(word) != none; }

private:
    static_assert(Size < UINT8_MAX);
    static constexpr unsigned slots = 6 * Size + 1;

    static constexpr const text& word_of(const Entry* entry) {
        if constexpr (std::is_same_v<Entry, text>)
            return *entry;
        else
            return entry->spelling;
    }

    const Entry* entries_;
    std::uint8_t places_[slots]{};  ///< An entry's index plus one.
};

/// Words that end an expression or a table, so they are never an alias without AS.
inline constexpr text clause_word_list[] = {
    "FROM",   "WHERE",     "PREWHERE", "GROUP",  "HAVING", "ORDER",  "LIMIT", "OFFSET", "SETTINGS", "FORMAT", "UNION",
    "EXCEPT", "INTERSECT", "JOIN",     "ON",     "USING",  "INNER",  "LEFT",  "RIGHT",  "FULL",     "CROSS",  "PASTE",
    "ANY",    "ALL",       "ASOF",     "SEMI",   "ANTI",   "GLOBAL", "ARRAY", "FINAL",  "SAMPLE",   "WINDOW", "QUALIFY",
    "WITH",   "INTO",      "FETCH",    "SELECT", "AS",     "AND",    "OR",    "NOT",    "LIKE",     "ILIKE",  "BETWEEN",
    "IN",     "IS",        "NATURAL",  "ONLY",   "CREATE", "ALTER",  "DROP",  "INSERT"};
inline constexpr keyword_index clause_words{clause_word_list};

/// Words that mean something else where a name could stand.
inline constexpr text value_word_list[] = {
    "NULL",     "TRUE",    "FALSE",   "CASE",     "WHEN",   "THEN",   "ELSE",     "END",        "INTERVAL",
    "DISTINCT", "TOP",     "INF",     "INFINITY", "NAN",    "EXISTS", "INDEX",    "PROJECTION", "CONSTRAINT",
    "PRIMARY",  "FOREIGN", "COMMENT", "TABLE",    "ROLLUP", "CUBE",   "GROUPING", "RECURSIVE",  "VALUES"};
inline constexpr keyword_index value_words{value_word_list};

/// In the order of `join_kind` and of `strictness`.
inline constexpr text join_kind_words[] = {"INNER", "LEFT", "RIGHT", "FULL", "CROSS", "PASTE"};
inline constexpr text strictness_words[] = {"ALL", "ANY", "SEMI", "ANTI", "ASOF"};

}  // namespace pushdown::detail
