# Writes the programs that the benchmark compiles. Those with a schema have one table of 105 columns.

types=(UInt32 Date UInt64 String DateTime 'LowCardinality<String>' 'Nullable<Int32>')
sqlpp11_types=(integer_unsigned day_point bigint_unsigned text time_point text 'integer, sqlpp::tag::can_be_null')

containers() { printf '#include <%s>\n' algorithm array map string string_view unordered_map vector; }

header() { printf '%s\n' '#include <pushdown/pushdown.hpp>' 'using namespace pushdown;'; }

# without_rules PROGRAM...: the same program with the header that has no rules.
without_rules() { "$@" | sed 's|pushdown/pushdown.hpp|pushdown/contracts.hpp|'; }

# rewriter header-only|compiled: a service's unit that only parses and rewrites.
rewriter() {
    [ "$1" != compiled ] || echo '#define PUSHDOWN_COMPILED'
    cat <<'END'
#include <pushdown/catalog.hpp>
std::string to_send(std::string_view sql) {
    static const auto schema = pushdown::catalog::from_files({"migrations"});
    return to_sql(rewrite(schema.parse(sql)));
}
END
}

# The seven queries of the example, with their contracts and rows.
service() { printf '%s\n' '#define PUSHDOWN_COMPILED' '#include "reports.cpp"'; }

# typed_schema VIEWS: the table, under views that each rename all of its columns and compute one.
typed_schema() {
    echo 'inline constexpr auto v0 = table<"ods.hits">('
    for c in {0..104}; do echo "    column<\"v0_column_$c\", ${types[c % 7]}>$([ "$c" = 104 ] || echo ,)"; done
    echo ').engine(replacing_merge_tree()).partition_by(toYYYYMM(col<"v0_column_1">))'
    echo ' .order_by(col<"v0_column_0">, col<"v0_column_1">, intHash32(col<"v0_column_2">));'
    for ((v = 1; v <= $1; ++v)); do
        echo "inline constexpr auto v$v = view<\"dds.v$v\">(from<v$((v - 1))>$([ "$v" != 1 ] || echo '.final()').select("
        for c in {0..104}; do
            value="col<\"v$((v - 1))_column_$c\">"
            [ "$c" != 3 ] || value="lower($value)"
            echo "    as<\"v${v}_column_$c\">($value)$([ "$c" = 104 ] || echo ,)"
        done
        echo '));'
    done
}

# parsed_schema VIEWS: the same as SQL text.
parsed_schema() {
    echo 'inline constexpr auto v0 = ddl<R"(CREATE TABLE ods.hits ('
    for c in {0..104}; do echo "    v0_column_$c $(tr '<>' '()' <<<"${types[c % 7]}"),"; done
    echo ') ENGINE = ReplacingMergeTree PARTITION BY toYYYYMM(v0_column_1)'
    echo 'ORDER BY (v0_column_0, v0_column_1, intHash32(v0_column_2)))">;'
    for ((v = 1; v <= $1; ++v)); do
        echo "inline constexpr auto v$v = ddl<R\"(CREATE VIEW dds.v$v AS SELECT"
        for c in {0..104}; do
            value="v$((v - 1))_column_$c"
            [ "$c" != 3 ] || value="lower($value)"
            echo "    $value AS v${v}_column_$c$([ "$c" = 104 ] || echo ,)"
        done
        echo "FROM $([ "$v" = 1 ] && echo 'ods.hits FINAL' || echo "dds.v$((v - 1))"))\", v$((v - 1))>;"
    done
}

# contracts typed|parsed VIEWS COUNT: each contract has a query of its own on the top view, with three conjuncts.
contracts() {
    local views=$2 kinds=(prunes_partitions uses_primary_key '!moves_to_prewhere')
    header
    "$1_schema" "$views"
    for ((i = 0; i < $3; ++i)); do
        echo "static_assert(${kinds[i % 3]}<decltype(from<v$views>.where(col<\"v${views}_column_0\"> == lit<$i> &&"
        echo "    col<\"v${views}_column_1\"> >= lit<\"2026-06-01\"> && col<\"v${views}_column_$((i % 15 * 7 + 3))\"> == lit<\"click\">))>());"
    done
}

# select_list INDEX FORMAT: five columns, which differ from those of any other index.
select_list() {
    local k separator=
    for k in {0..4}; do
        # shellcheck disable=SC2059
        printf "%s$2" "$separator" $((($1 + k * (1 + $1 / 105)) % 105))
        separator=', '
    done
}

# selects COUNT: functions that each filter by three run-time values, and give the statement, under a contract.
selects() {
    echo '#include <chrono>'
    header
    typed_schema 0
    for ((i = 0; i < $1; ++i)); do
        cat <<END
statement query_$i(unsigned id, std::chrono::sys_days day, const std::string& word) {
    const auto query = from<v0>.select($(select_list "$i" 'col<"v0_column_%d">'))
        .where(col<"v0_column_0"> == id && col<"v0_column_1"> >= day && col<"v0_column_$((i % 15 * 7 + 3))"> == word);
    static_assert(prunes_partitions(query));
    return to_statement(query);
}
END
    done
}

# sqlpp11_selects COUNT: the same table as sqlpp11's ddl2cpp writes it, and the same queries as far as their SQL text.
sqlpp11_selects() {
    printf '#include <%s>\n' sqlpp11/sqlpp11.h MockDb.h
    for c in {0..104}; do
        cat <<END
struct Column$c {
    struct _alias_t {
        static constexpr const char _literal[] = "v0_column_$c";
        using _name_t = sqlpp::make_char_sequence<sizeof(_literal), _literal>;
        template <typename T> struct _member_t {
            T c$c;
            T& operator()() { return c$c; }
            const T& operator()() const { return c$c; }
        };
    };
    using _traits = sqlpp::make_traits<sqlpp::${sqlpp11_types[c % 7]}>;
};
END
    done
    cat <<END
struct Hits : sqlpp::table_t<Hits$(printf ', Column%d' {0..104})> {
    struct _alias_t {
        static constexpr const char _literal[] = "hits";
        using _name_t = sqlpp::make_char_sequence<sizeof(_literal), _literal>;
        template <typename T> struct _member_t { T hits; };
    };
};
END
    for ((i = 0; i < $1; ++i)); do
        cat <<END
std::string query_$i(unsigned id, std::chrono::sys_days day, const std::string& word) {
    const Hits t{};
    const auto query = sqlpp::select($(select_list "$i" 't.c%d')).from(t)
        .where(t.c0 == id && t.c1 >= sqlpp::chrono::day_point{day} && t.c$((i % 15 * 7 + 3)) == word);
    MockDb::_serializer_context_t out;
    return serialize(query, out).str();
}
END
    done
}
