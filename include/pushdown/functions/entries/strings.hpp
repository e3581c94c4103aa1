#pragma once

#include "pushdown/functions/entries/described.hpp"

namespace pushdown::detail::entries {

constexpr function pattern_search(const text& name, op role) {
    return described(name, role).of(domain::string).total("sL|fL");
}
constexpr function token_search(const text& name, op role) {
    function f = described(name, role);
    f.searches_tokens = true;
    return f;
}
constexpr function of_string(const text& name) { return described(name).total("s"); }
constexpr function from_json(const text& name) { return described(name).total("sS*"); }

inline constexpr function strings[] = {
    pattern_search("like", op::like),
    pattern_search("notLike", op::not_like),
    pattern_search("ilike", op::ilike),
    pattern_search("notILike", op::not_ilike),
    described("startsWith", op::starts_with).total("ss"),
    described("startsWithUTF8", op::starts_with),
    described("endsWith", op::ends_with).total("ss"),
    described("match", op::match),
    as_test(described("empty", op::empty)).total("s|f|a|m"),
    as_test(described("notEmpty", op::not_empty)).total("s|f|a|m"),
    token_search("hasToken", op::has_token).total("sT"),
    token_search("hasTokenOrNull", op::has_token),
    token_search("hasTokenCaseInsensitive", op::has_token_in_any_case),
    token_search("hasAnyTokens", op::has_tokens).returns(types::uint8),
    token_search("hasAllTokens", op::has_tokens).returns(types::uint8),
    token_search("hasPhrase", op::has_phrase),
    described("multiSearchAny", op::has_any_substring).total("sW"),
    described("multiSearchAnyCaseInsensitive"),
    described("multiMatchAny"),
    described("isValidUTF8"),
    described("isIPAddressInRange"),
    described("position", op::position).total("ss"),
    described("positionCaseInsensitive", op::position_in_any_case).total("ss"),
    described("positionCaseInsensitiveUTF8", op::position_in_any_unicode_case),
    described("replaceRegexpAll", op::replace_matches),
    described("length", op::length).total("s|f|a|m"),
    of_string("lengthUTF8"),

    described("lower", op::lower).of(domain::string).total("s|f"),
    described("upper", op::upper).of(domain::string).total("s|f"),
    described("reverse").returns(first).total("s|f"),
    described("left", op::left).total("sP"),
    described("right").total("sP"),
    described("substring", op::substring).total("sP|sPP"),
    described("concat", op::concat).returns(joined).total("s*"),
    described("hex").total("s|f|i"),
    of_string("trimBoth"),
    of_string("trimLeft"),
    of_string("trimRight"),
    of_string("domain"),
    of_string("domainWithoutWWW"),
    of_string("path"),
    of_string("cutQueryString"),
    of_string("protocol"),
    of_string("topLevelDomain"),
    described("extractURLParameter").total("sS"),

    of_string("isValidJSON"),
    described("simpleJSONExtractString").total("sS"),
    from_json("JSONExtractString"),
    from_json("JSONExtractRaw"),
    from_json("JSONExtractInt"),
    from_json("JSONExtractUInt"),
    from_json("JSONExtractFloat"),
    from_json("JSONExtractBool"),
    from_json("JSONHas"),
    from_json("JSONLength"),
};

}  // namespace pushdown::detail::entries
