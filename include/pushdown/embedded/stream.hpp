#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "pushdown/client/row_binary.hpp"
#include "pushdown/embedded/connection.hpp"
#include "pushdown/parse/token_stream.hpp"

namespace pushdown::embedded {

/// A result that is made as it is read. Destroying it early cancels the query.
class block_stream {
public:
    /// The next block, good until the next call; empty at the end. Each is a whole result, with its format's header.
    std::string_view next() {
        if (!running_) return {};
        detail::connection& link = *running_.get_deleter().link;
        const detail::library& api = link.api();
        block_ = link.own(api.fetch(link.handle(), running_.get()));
        if (const char* message = api.failure(block_.get())) {
            const error refused = detail::server_error(message);
            running_.reset();
            throw error{refused};
        }
        if (api.rows_returned(block_.get()) == 0) running_.reset();
        return {api.buffer(block_.get()), api.length(block_.get())};
    }

private:
    friend class engine;

    struct finish {
        std::shared_ptr<detail::connection> link;
        void operator()(detail::library::answer* query) const {
            link->api().cancel(link->handle(), query);
            link->api().destroy(query);
            link->release();
        }
    };

    block_stream(const std::shared_ptr<detail::connection>& link, const statement& sent, std::string_view format)
        : running_{link->start(sent, format).release(), finish{link}}, block_{nullptr, link->api().destroy} {}

    std::unique_ptr<detail::library::answer, finish> running_;
    detail::connection::answer block_;
};

namespace detail {

/// chDB takes an INSERT and the name of its format apart.
inline std::pair<std::string_view, std::string> split_format(std::string_view sql) {
    using namespace pushdown::detail;
    text_store store;
    failure problem;
    for (token_stream tokens{sql, store, problem}; !tokens.at_end();) {
        const int start = tokens.position();
        if (!tokens.accept("FORMAT"))
            tokens.skip();
        else if (tokens.current().kind == token_kind::word && tokens.peek().kind == token_kind::end)
            return {sql.substr(0, start), std::string{tokens.current().value.view()}};
    }
    throw error("an INSERT with data ends with FORMAT and its name");
}

/// chDB writes each block as a result of its own, so all but the first lose their header here.
inline chunk_source as_one_result(block_stream blocks) {
    return [blocks = std::make_shared<block_stream>(std::move(blocks)), header_size = std::size_t{0}]() mutable {
        const std::string_view block = blocks->next();
        if (header_size > 0 || block.empty()) return block.substr(std::min(header_size, block.size()));
        pushdown::detail::byte_reader in{[rest = block]() mutable { return std::exchange(rest, {}); }};
        read_header(in);
        header_size = in.offset();
        return block;
    };
}

}  // namespace detail
}  // namespace pushdown::embedded
