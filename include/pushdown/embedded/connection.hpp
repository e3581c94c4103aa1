#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pushdown/connection/chunk_source.hpp"
#include "pushdown/embedded/database.hpp"
#include "pushdown/embedded/error.hpp"
#include "pushdown/embedded/result.hpp"
#include "pushdown/runtime/statement.hpp"

namespace pushdown::embedded::detail {

inline error server_error(const std::string& message) { return error::from(message); }

/// One session of the engine. It runs one statement at a time.
class connection : pinned {
public:
    using answer = std::unique_ptr<library::answer, void (*)(library::answer*)>;

    explicit connection(std::shared_ptr<const database> shared) : store{std::move(shared)}, handle_{store->connect()} {}
    ~connection() { api().close(handle_); }

    const library& api() const { return store->api; }
    library::connection* handle() const { return *handle_; }

    answer own(library::answer* reply) const {
        if (reply == nullptr) throw error("the embedded ClickHouse gave no answer");
        return {reply, api().destroy};
    }

    result run(std::string_view sql, const named_texts& values = {}, std::string_view format = "TSV") {
        const answer reply = send(api().query, sql, values, format);
        return {std::string(api().buffer(reply.get()), api().length(reply.get())), api().rows_read(reply.get()),
                api().bytes_read(reply.get()), api().elapsed(reply.get())};
    }

    /// Calls `use` under these settings, and then puts the earlier ones back.
    auto with_settings(const named_texts& settings, const auto& use) {
        const named_texts earlier = exchange(settings);
        try {
            auto made = use();
            set(earlier);
            return made;
        } catch (...) {
            set(earlier);
            throw;
        }
    }

    /// Runs an INSERT, given without its FORMAT, on the data. The connection is busy meanwhile.
    result insert(std::string_view sql, std::string_view format, const chunk_source& data) {
        if (api().start_insert == nullptr) throw error("streaming an INSERT needs chDB 26.7 or later");
        get_ready();
        const auto finish = [this](library::insertion* left) {
            api().cancel_insert(left);  // which does nothing once it is finished
            api().destroy_insert(left);
            release();
        };
        const std::unique_ptr<library::insertion, decltype(finish)> running{
            api().start_insert(handle(), sql.data(), sql.size(), format.data(), format.size()), finish};
        if (!running) throw error("the embedded ClickHouse gave no answer");
        if (const char* const message = api().insert_failure(running.get())) throw server_error(message);
        streaming_ = true;
        std::string_view piece = data();
        while (!piece.empty() && api().append(running.get(), piece.data(), piece.size()) == 0) piece = data();
        if (!piece.empty()) {
            const char* const message = api().insert_failure(running.get());
            throw server_error(message != nullptr ? message : "the embedded ClickHouse took no more data");
        }
        const answer reply = own(api().finish_insert(running.get()));
        if (const char* const message = api().failure(reply.get())) throw server_error(message);
        return {{}, 0, 0, api().elapsed(reply.get())};
    }

    /// Starts a query whose blocks are then fetched. The connection is busy until `release`.
    answer start(const statement& sent, std::string_view format) {
        named_texts earlier = exchange(sent.settings);
        try {
            answer started = send(api().stream, sent.sql, sent.parameters, format);
            settings_to_restore_ = std::move(earlier);
            streaming_ = true;
            return started;
        } catch (const error&) {
            set(earlier);
            throw;
        }
    }

    void release() noexcept { streaming_ = false; }

    const std::shared_ptr<const database> store;

private:
    named_texts exchange(const named_texts& settings) {
        if (settings.empty()) return {};
        std::string sql;
        for (const auto& setting : settings)
            sql += (sql.empty() ? "SELECT getSetting(" : ", getSetting(") + quoted(setting.first, '\'') + ')';
        const row values = parse_tsv(run(sql).text()).at(0);
        named_texts earlier;
        for (std::size_t i = 0; i < settings.size(); ++i) earlier.emplace_back(settings[i].first, values.at(i));
        set(settings);
        return earlier;
    }

    /// In one statement, so that a bad value changes nothing.
    void set(const named_texts& settings) {
        std::string sql;
        for (const auto& [name, value] : settings)
            sql += (sql.empty() ? "SET " : ", ") + quoted(name, '`') + " = " + quoted(value, '\'');
        if (!sql.empty()) run(sql);
    }

    static std::string quoted(std::string_view content, char quote) {
        std::string out{quote};
        for (const char c : content) out.append(c == quote || c == '\\' ? 1 : 0, '\\') += c;
        return out + quote;
    }

    void get_ready() {
        if (streaming_) throw error("this connection is streaming a result: finish or destroy it, or connect() again");
        set(std::exchange(settings_to_restore_, {}));
    }

    answer send(library::sender* call, std::string_view sql, const named_texts& values, std::string_view format) {
        get_ready();
        std::vector<const char*> names;
        std::vector<const char*> texts;
        std::vector<std::size_t> name_sizes;
        std::vector<std::size_t> text_sizes;
        for (const auto& [name, text] : values) {
            names.push_back(name.data());
            name_sizes.push_back(name.size());
            texts.push_back(text.data());
            text_sizes.push_back(text.size());
        }
        answer reply = own(call(handle(), sql.data(), sql.size(), format.data(), format.size(), names.data(),
                                name_sizes.data(), texts.data(), text_sizes.data(), values.size()));
        const char* const message = api().failure(reply.get());
        if (message == nullptr) return reply;
        // Or rows from before the failure would open the next result.
        constexpr std::string_view harmless = "SELECT 1";
        own(api().query(handle(), harmless.data(), harmless.size(), "TSV", 3, nullptr, nullptr, nullptr, nullptr, 0));
        throw server_error(message);
    }

    library::connection** handle_;
    named_texts settings_to_restore_;  ///< Those that a stream changed. Its destructor could not report a failure.
    bool streaming_ = false;
};

}  // namespace pushdown::embedded::detail
