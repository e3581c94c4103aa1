#pragma once

#include "pushdown/dsl/sentence.hpp"
#include "pushdown/ksql/analysis/read_script.hpp"

/// Turns one statement into a `constexpr` source, once, however many statements and contracts then use it.
/// A recipe is a type whose `write(script&)` adds the sources that the statement reads and returns its text.
namespace pushdown::ksql::detail {

template <class Recipe>
constexpr void follow(script& result) {
    read_script(result, Recipe::write(result).view());
    if (result.statements.size() != 1) result.refuse(refusal::syntax, none, "expected exactly one CREATE statement");
}

/// What a first reading tells: how large the arrays must be, or what is wrong.
struct first_reading {
    int fields = 0;
    int text_size = 0;
    verdict valid{answer::yes, {}};
};

template <class Recipe>
inline constexpr first_reading first_reading_of = [] {
    script result;
    follow<Recipe>(result);
    if (result.failed()) return first_reading{.valid = {answer::no, result.problem.message.view()}};
    return first_reading{result.sources.back().fields.size, result.store.size()};
}();

template <class Recipe>
inline constexpr bool is_accepted = first_reading_of<Recipe>.valid.is_yes();

template <class Recipe>
inline constexpr auto refusal_of =
    sentence_from<first_reading_of<Recipe>.valid.reason().size() + 1>(first_reading_of<Recipe>.valid.reason());

template <class Recipe>
inline constexpr auto generated_text_of = [] {
    sentence<first_reading_of<Recipe>.text_size + 1> recorded;
    script result;
    follow<Recipe>(result);
    result.store.record(recorded.text);
    return recorded;
}();

template <int Fields>
struct frozen_source {
    source_info head;
    field fields[Fields + 1];
    source_info inputs[2];

    constexpr source_info view() const {
        source_info whole = head;
        whole.fields.data = fields;
        whole.inputs.data = inputs;
        return whole;
    }
};

template <class Recipe>
inline constexpr auto frozen_source_of = [] {
    frozen_source<first_reading_of<Recipe>.fields> frozen;
    if constexpr (is_accepted<Recipe>) {
        script result{generated_text_of<Recipe>.text};
        follow<Recipe>(result);
        const statement& created = result.statements[0];
        frozen.head = created.made;
        frozen.head.fields.data = nullptr;
        for (int i = 0; i < created.fields.size(); ++i) frozen.fields[i] = created.fields[i];
        for (const input& read : created.inputs) frozen.inputs[frozen.head.inputs.size++] = read.from;
    }
    return frozen;
}();

template <class Recipe>
inline constexpr source_info source_info_of = frozen_source_of<Recipe>.view();

}  // namespace pushdown::ksql::detail
