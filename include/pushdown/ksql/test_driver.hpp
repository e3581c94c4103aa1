#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pushdown/ksql/driver/formats.hpp"
#include "pushdown/ksql/driver/running_query.hpp"
#include "pushdown/ksql/pipeline.hpp"
#include "pushdown/ksql/record.hpp"

namespace pushdown::ksql {

/// Runs records through a pipeline in memory, to test it without a broker. It is no stream processor: there is one
/// partition, no cache and no persistence, and each record is followed to its end before the next is taken.
class test_driver {
public:
    /// Throws `error` if the queries write to each other's topics in a circle.
    explicit test_driver(pipeline statements) : pipeline_{std::move(statements)} {
        const detail::script& script = script_of(pipeline_);
        for (const detail::statement& created : script.statements) {
            topics_[created.made.topic.view()].sources.push_back(&created.made);
            if (!created.is_query()) continue;
            for (const detail::node_id side : created.sides())
                topics_[created.inputs[side].from.topic.view()].readers.push_back(
                    {queries_.size(), side, &created.inputs[side].from});
            queries_.emplace_back(script.graph, created);
        }
        std::map<std::string_view, bool> finished;
        for (const auto& [name, unused] : topics_) refuse_circle(name, finished);
    }

    /// Adds a record to its topic, and returns those that the queries write because of it, in order.
    /// Throws `error`, and changes nothing, if no source has that topic or one cannot read the record.
    std::vector<record> send(const record& input) {
        const auto found = topics_.find(input.topic);
        if (found == topics_.end()) refuse_topic(input.topic);
        if (input.timestamp < 0) throw error{"a record's timestamp cannot be negative"};
        std::vector<record> outputs;
        deliver(found->second, read(found->second, input, true), outputs);
        return outputs;
    }

private:
    struct reader {
        std::size_t query = 0;
        detail::node_id side = detail::left_side;
        const detail::source_info* source = nullptr;
    };

    struct topic {
        std::vector<const detail::source_info*> sources;
        std::vector<reader> readers;
        std::int64_t offset = 0;
    };

    using readings = std::vector<std::pair<reader, detail::event>>;

    [[noreturn]] void refuse_topic(const std::string& name) const {
        detail::suggestion hint{detail::text{name}};
        for (const auto& [known, unused] : topics_) hint.offer(detail::text{known});
        detail::string_buffer why;
        throw error{std::string{(why << "no source has the topic `" << detail::text{name} << '`' << hint).view()}};
    }

    void refuse_circle(std::string_view name, std::map<std::string_view, bool>& finished) const {
        const auto [mark, fresh] = finished.emplace(name, false);
        if (!fresh && !mark->second) throw error{"records of the topic `" + std::string{name} + "` come back to it"};
        if (!fresh) return;
        for (const reader& next : topics_.at(name).readers)
            refuse_circle(queries_[next.query].sink().topic.view(), finished);
        mark->second = true;
    }

    /// A TIMESTAMP column replaces the record's time. Where it holds none, the record is dropped.
    static bool stamp(detail::event& stamped, const detail::source_info& source, int first_value) {
        if (source.timestamp == detail::none) return true;
        const bool in_key = source.timestamp < source.key_count;
        const detail::row& part = in_key ? stamped.key : stamped.columns;
        if (part.empty()) return false;
        const detail::datum& time = part[in_key ? source.timestamp : source.timestamp - source.key_count + first_value];
        stamped.timestamp = time.is_null() ? -1 : time.get<std::int64_t>();
        return stamped.timestamp >= 0;
    }

    static std::optional<detail::event> read(const detail::source_info& source, const record& input,
                                             std::int64_t offset) {
        detail::event arrived{
            detail::codec::for_key(source).decode(input.key).value_or(detail::row{}), {}, input.timestamp};
        if (auto values = detail::codec::for_value(source).decode(input.value)) {
            arrived.columns.reserve(source.width());
            arrived.columns.assign(arrived.key.begin(), arrived.key.end());
            arrived.columns.resize(source.key_count);
            std::ranges::move(*values, std::back_inserter(arrived.columns));
            arrived.columns.insert(arrived.columns.end(), {nullptr, 0, offset});
        }
        if (!stamp(arrived, source, source.key_count)) return std::nullopt;
        if (!arrived.columns.empty()) arrived.columns[source.fields.size] = arrived.timestamp;
        return arrived;
    }

    static readings read(const topic& from, const record& input, bool from_outside) {
        readings all;
        for (const reader& next : from.readers)
            if (auto arrived = read(*next.source, input, from.offset)) all.emplace_back(next, *std::move(arrived));
        if (from_outside && from.readers.empty())
            for (const detail::source_info* source : from.sources) read(*source, input, from.offset);
        return all;
    }

    void deliver(topic& to, readings arrivals, std::vector<record>& outputs) {
        ++to.offset;
        for (auto& [next, arrived] : arrivals) {
            detail::running_query& query = queries_[next.query];
            for (detail::event& result : query.accept(next.side, std::move(arrived)))
                if (stamp(result, query.sink(), 0)) write(query.sink(), std::move(result), outputs);
        }
    }

    /// Queries further down read what was written, so they see what the formats lose.
    void write(const detail::source_info& sink, detail::event result, std::vector<record>& outputs) {
        outputs.push_back({std::string{sink.topic.view()}, detail::codec::for_key(sink).encode(std::move(result.key)),
                           detail::codec::for_value(sink).encode(std::move(result.columns)), result.timestamp});
        topic& written = topics_.at(sink.topic.view());
        deliver(written, read(written, outputs.back(), false), outputs);
    }

    pipeline pipeline_;  ///< All below points into it.
    std::vector<detail::running_query> queries_;
    std::map<std::string_view, topic> topics_;
};

}  // namespace pushdown::ksql
