#pragma once

#include "pushdown/ksql/driver/evaluator.hpp"

namespace pushdown::ksql::detail {

/// The state of one aggregate in one group.
class accumulator {
public:
    accumulator(const plan_view& graph, expr_id call) : does_{operation_of(graph[call])}, returns_{graph[call].result} {
        const range_of<expr_id> operands = graph.operands(call);
        if (!operands.empty()) argument_ = operands[0];
        if (does_ == operation::sum || does_ == operation::avg) held_ = number_as(0, returns_);
        for (int i = 1; i < operands.size; ++i) {
            const expr& option = graph[operands[i]];
            if (is_boolean(option.result))
                skips_nulls_ = option.integer != 0;
            else
                most_ = static_cast<std::size_t>(option.integer);
        }
    }

    /// Adds a row, or with a `sign` of -1 takes it back.
    void add(const evaluator& in_row, int sign) {
        datum given = argument_ == no_expr ? datum(true) : in_row(argument_);
        if (given.is_null() && skips_nulls_) return;
        count_ += sign;
        switch (does_) {
        case operation::count: break;
        case operation::sum:
        case operation::avg:
            held_ = arithmetic(sign > 0 ? operation::plus : operation::minus, held_, given, returns_);
            break;
        case operation::min:
        case operation::max:
            if (held_.is_null() || holds(does_ == operation::min ? operation::less : operation::greater, given, held_))
                held_ = std::move(given);
            break;
        default:
            picked_.push_back(std::move(given));
            if (picked_.size() > std::max<std::size_t>(most_, 1))
                picked_.erase(does_ == operation::latest ? picked_.begin() : picked_.end() - 1);
        }
    }

    datum result() const {
        if (does_ == operation::count) return count_;
        if (does_ == operation::avg) return count_ == 0 ? 0.0 : held_.get<double>() / static_cast<double>(count_);
        if (most_ > 0) return picked_;
        return picked_.empty() ? held_ : picked_.front();
    }

private:
    operation does_;
    type returns_;
    expr_id argument_ = no_expr;
    bool skips_nulls_ = true;
    std::size_t most_ = 0;  ///< Set where the result is an array of so many.
    std::int64_t count_ = 0;
    datum held_;
    row picked_;
};

}  // namespace pushdown::ksql::detail
