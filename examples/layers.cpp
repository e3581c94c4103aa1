// A warehouse in three layers over FINAL. Shows what the library predicts beside what a real ClickHouse does, and exits
// with 1 if they disagree.
#include <fmt/format.h>

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "pushdown/catalog.hpp"
#include "pushdown/embedded/engine.hpp"
#include "pushdown/pushdown.hpp"
#include "pushdown/report/explain.hpp"

using namespace pushdown;

namespace {

constexpr auto event_rep =
    table<"ods.event_rep">(column<"CounterID", UInt32>, column<"EventDate", Date>, column<"ClientID", UInt64>,
                           column<"WatchID", UInt64>, column<"EventType", String>, column<"URL", String>,
                           column<"_load_ts", DateTime>)
        .engine(replacing_merge_tree(col<"_load_ts">))
        .partition_by(col<"EventDate">)
        .order_by(col<"CounterID">, col<"EventDate">, intHash32(col<"ClientID">), col<"WatchID">);

constexpr auto event_dist = distributed<"ods.event_dist", "local", event_rep>(intHash32(col<"ClientID">));

constexpr auto ods_event = view<"ods.event_v">(from<event_dist>.final());

constexpr auto dds_event = view<"dds.event_v">(
    from<ods_event>.select(as<"counter_id">(col<"CounterID">), as<"watch_id">(col<"WatchID">),
                           as<"event_date">(col<"EventDate">), as<"event_type">(lower(col<"EventType">)),
                           as<"event_week">(toStartOfWeek(col<"EventDate">)), as<"url">(col<"URL">)));

constexpr auto dm_daily = view<"dm.daily">(
    from<dds_event>.select(as<"day">(col<"event_date">), col<"event_type">, as<"events">(count())).group_by(col<"day">, col<"event_type">));

static_assert(exposes_key<dm_daily, "day">());
static_assert(is_rename_of<dds_event, "event_date", "EventDate">());
static_assert(final_once<decltype(from<dm_daily>)>());

constexpr auto monday = lit<"2026-06-01">;

/// 16 parts in 8 daily partitions. A quarter of the rows have a second version.
void create_warehouse(embedded::engine& db) {
    for (const char* layer : {"ods", "dds", "dm"}) db.query(fmt::format("CREATE DATABASE {}", layer));
    for (const std::string& definition :
         {to_ddl<event_rep>(), to_ddl<event_dist>(), to_ddl<ods_event>(), to_ddl<dds_event>(), to_ddl<dm_daily>()})
        db.query(definition);
    db.query("SYSTEM STOP MERGES");
    const auto load = [&db](std::string_view type, std::string_view loaded_on, int rows) {
        db.query(fmt::format(
            "INSERT INTO ods.event_rep SELECT 42150607, toDate('2026-05-28') + number % 8, number % 5000, number, {},"
            " concat('/p/', toString(number % 997)), toDateTime('{} 00:00:00') FROM numbers({})",
            type, loaded_on, rows));
    };
    load("['pageview', 'click', 'order'][number % 3 + 1]", "2026-06-10", 160'000);
    load("'click'", "2026-06-11", 40'000);
}

/// A kind of slow query that people often report: one page of a list, joined to totals that are computed for all.
query page_with_totals(embedded::engine& db) {
    const std::string tables[] = {
        "CREATE TABLE basket (no UInt32, buyer String) ENGINE = MergeTree ORDER BY no",
        "CREATE TABLE line (no UInt32, line UInt8, cents UInt64) ENGINE = ReplacingMergeTree ORDER BY (no, line)"};
    for (const std::string& definition : tables) db.query(definition);
    db.query("INSERT INTO basket SELECT number, toString(number % 977) FROM numbers(200000)");
    db.query("INSERT INTO line SELECT intDiv(number, 8), number % 8, number % 991 FROM numbers(1600000)");
    return catalog::from_text(tables[0] + ";" + tables[1])
        .parse(
            "SELECT no, buyer, total FROM basket LEFT JOIN (SELECT no, sum(cents) AS total FROM line FINAL GROUP BY "
            "no) "
            "AS totals USING no ORDER BY no DESC LIMIT 25");
}

/// Prints predictions beside measurements, and remembers whether all agreed.
class comparison {
public:
    explicit comparison(embedded::engine& db) : db_{db} {}

    bool all_agreed() const { return all_agreed_; }

    void indexes(std::string_view title, const static_query auto& query) {
        const read_report predicted = explain(query).reads.at(0);
        const embedded::read measured = db_.explain(to_sql(query)).at(0);
        heading(title, to_sql(query));
        line("partition key", words(predicted.partition.reaches), words(measured.partition));
        if (!predicted.partition.ranges.empty())
            line("its range", predicted.partition.ranges.front(), condition_of(*measured.index("Partition")));
        line("primary key", words(predicted.primary_key.reaches), words(measured.primary_key));
        if (measured.primary_key && measured.parts.selected > 0)  // no search is run where no part is left
            line("its search", predicted.search == key_search::binary ? "binary search" : "generic exclusion search",
                 measured.index("PrimaryKey")->search_algorithm);
        line("PREWHERE", words(predicted.prewhere), words(measured.prewhere));
        line("prunes partitions", words(verdicts::prunes_partitions(query).value()),
             words(measured.parts.selected < measured.parts.initial),
             fmt::format(": parts {}/{}, granules {}/{}", measured.parts.selected, measured.parts.initial,
                         measured.granules.selected, measured.granules.initial));
    }

    void rows_read(std::string_view layer, const static_query auto& whole, const static_query auto& one_day) {
        const std::uint64_t all = db_.query(to_sql(whole), "Null").rows_read();
        const std::uint64_t some = db_.query(to_sql(one_day), "Null").rows_read();
        line(layer, words(verdicts::prunes_partitions(one_day).value()), words(some < all),
             fmt::format(": {} rows without it, {} with it", all, some));
    }

    void before_and_after(std::string_view title, const auto& written) {
        const std::string before = to_sql(written);
        const std::string after = to_sql(rewrite(written));
        const embedded::result slow = db_.query(before);
        const embedded::result fast = db_.query(after);
        fmt::print("\n{}\n\n-- as written: {} bytes read\n{}\n\n-- rewritten: {} bytes read\n{}\n\n", title,
                   slow.bytes_read(), before, fast.bytes_read(), after);
        column_titles();
        line("same rows", words(true), words(slow.text() == fast.text()), fmt::format(": {} rows", fast.rows().size()));
        line("reads less", words(true), words(fast.bytes_read() < slow.bytes_read()),
             fmt::format(": {:.1f} times fewer bytes",
                         static_cast<double>(slow.bytes_read()) / static_cast<double>(fast.bytes_read())));
    }

    static void heading(std::string_view title, std::string detail) {
        std::ranges::replace(detail, '\n', ' ');
        fmt::print("\n{}\n  {}\n", title, detail);
        column_titles();
    }

private:
    static void column_titles() { fmt::print("    {:<20}{:<44}{}\n", "", "predicted", "measured"); }

    static std::string_view words(answer given) { return to_string(given); }
    static std::string_view words(bool given) { return words(given ? answer::yes : answer::no); }

    /// EXPLAIN puts a condition in brackets.
    static std::string condition_of(const embedded::index_use& index) {
        return index.condition.substr(1, index.condition.size() - 2);
    }

    void line(std::string_view subject, std::string_view predicted, std::string_view measured,
              std::string_view figures = {}) {
        all_agreed_ = all_agreed_ && predicted == measured;
        fmt::print("    {:<20}{:<44}{}{}{}\n", subject, predicted, measured, figures,
                   predicted == measured ? "" : "  <- they disagree");
    }

    embedded::engine& db_;
    bool all_agreed_ = true;
};

}  // namespace

int main() {
    embedded::engine db;
    create_warehouse(db);
    comparison compare{db};

    const auto ods_day = from<ods_event>.where(col<"EventDate"> == monday);
    const auto dds_day = from<dds_event>.where(col<"event_date"> == monday);
    const auto dm_day = from<dm_daily>.where(col<"day"> == monday);
    compare.indexes("The date, through one view", ods_day);
    compare.indexes("The date, directly", from<event_dist>.final().where(col<"EventDate"> == monday));
    compare.indexes("The date, through renames", dds_day);
    compare.indexes("A week that starts on a Monday, which none does",
                    from<dds_event>.where(col<"event_week"> == monday));
    compare.indexes("The first column of the key", from<ods_event>.where(col<"CounterID"> == lit<42150607>));

    const auto non_key = col<"EventType"> == lit<"pageview">;
    compare.indexes("A column outside the key, without FINAL", from<event_rep>.where(non_key));
    compare.indexes("The same under FINAL", from<ods_event>.where(non_key));
    compare.indexes("The same with the setting on",
                    from<ods_event>.where(non_key).settings(setting<"optimize_move_to_prewhere_if_final", 1>));

    comparison::heading("The date filter at each layer", "Does it read fewer rows?");
    compare.rows_read("ODS", from<ods_event>, ods_day);
    compare.rows_read("DDS", from<dds_event>, dds_day);
    compare.rows_read("DM", from<dm_daily>, dm_day);

    const auto age = fn<"dateDiff">(lit<"day">, col<"event_date">, toDate(lit<"2026-06-04">));
    compare.before_and_after("`rewrite` on the date inside a function",
                             from<dds_event>.where(age < lit<1>).order_by(col<"watch_id">));
    compare.before_and_after("`rewrite` on one row under FINAL",
                             from<event_dist>.final().where(col<"WatchID"> == lit<77>));
    compare.before_and_after("`rewrite` on a page that is joined to totals", page_with_totals(db));

    fmt::print("\n{}\n", compare.all_agreed() ? "Every prediction held." : "The library and the engine disagree.");
    return compare.all_agreed() ? 0 : 1;
}
