#pragma once

/// Input beyond these is refused with a message. They bound the stack, time and memory of everything downstream.
namespace pushdown::limits {

inline constexpr int source_bytes = 64 << 20;      ///< One file or query.
inline constexpr int nesting = 200;                ///< Brackets and subqueries within each other.
inline constexpr int expression_height = 1000;     ///< Operators above each other, once aliases are expanded.
inline constexpr int expression_size = 2'000'000;  ///< Terms in one expression, once aliases are expanded.
inline constexpr int alias_size = 4096;            ///< Terms in an ALIAS column that verdicts and rules look into.
inline constexpr int plan_depth = 600;             ///< SELECTs, joins and reads above each other, views included.
inline constexpr int plan_size = 100'000;          ///< SELECTs, joins and reads in all, views included.
inline constexpr int table_indexes = 2000;         ///< Skip indexes and projections of one table.
inline constexpr int derived_columns = 2'000'000;  ///< That a schema's views and copies take from their sources.

}  // namespace pushdown::limits
