// expect: a byte has eight bits; ask for `8`
#if defined(BROKEN_TWIN)
#error unrelated
#elif defined(BURIED_SENTENCE) && !defined(PUSHDOWN_TWIN)
#error first
#endif

#if defined(PUSHDOWN_TWIN) || defined(NOTHING_BROKEN)
constexpr int bits = 8;
#else
constexpr int bits = 7;
#endif
static_assert(bits == 8, "a byte has eight bits; ask for `8`");

#if defined(LONG_MESSAGE) && !defined(PUSHDOWN_TWIN)
#error second
#error third
#error fourth
#error fifth
#error sixth
#endif
