#pragma once

#include "pushdown/functions/entries.hpp"

namespace pushdown::detail::entries {

constexpr function edit(const text& name) { return total(name, types::string).in_any_case(); }
constexpr function search(const text& name, op role = op::other) { return total(name, types::uint8, role); }

inline constexpr function strings[] = {
    search("like", op::like).of(domain::string),
    search("notLike", op::not_like).of(domain::string),
    search("ilike", op::ilike).of(domain::string),
    search("notILike", op::not_ilike).of(domain::string),
    search("startsWith", op::starts_with),
    search("startsWithUTF8", op::starts_with),
    search("endsWith"),
    search("match", op::match),
    search("empty", op::empty),
    search("notEmpty", op::not_empty),
    search("hasToken"),
    search("hasTokenOrNull").returns(types::uint8.or_null()),
    search("hasTokenCaseInsensitive"),
    search("hasAnyTokens"),
    search("hasAllTokens"),
    search("multiSearchAny"),
    total("position", types::uint64).in_any_case(),
    total("positionCaseInsensitive", types::uint64),
    total("positionUTF8", types::uint64),
    total("length", types::uint64).in_any_case(),
    total("lengthUTF8", types::uint64),

    total("lower", first).of(domain::string).in_any_case(),
    total("upper", first).of(domain::string).in_any_case(),
    total("reverse", first).in_any_case(),
    edit("lowerUTF8"),
    edit("upperUTF8"),
    edit("left"),
    edit("right"),
    edit("substring"),
    edit("substr"),
    edit("substringUTF8"),
    edit("trim"),
    edit("trimBoth"),
    edit("trimLeft"),
    edit("trimRight"),
    edit("replace"),
    edit("replaceAll"),
    edit("replaceOne"),
    edit("replaceRegexpAll"),
    edit("replaceRegexpOne"),
    edit("leftPad"),
    edit("rightPad"),
    edit("hex"),
    edit("unhex"),
    edit("extract"),
    edit("domain"),
    edit("domainWithoutWWW"),
    edit("path"),
    edit("cutQueryString"),
    total("concat", unknown).in_any_case(),
    partial("repeat", types::string).in_any_case(),
    total("splitByChar", types::string.array()),
    total("splitByString", types::string.array()),

    edit("JSONExtractString"),
    edit("JSONExtractRaw"),
    total("JSONExtractInt", types::int64),
    total("JSONExtractUInt", types::uint64),
    total("JSONExtractFloat", types::float64),
    search("JSONExtractBool"),
    search("JSONHas"),
};

}  // namespace pushdown::detail::entries
