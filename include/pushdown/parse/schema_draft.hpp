#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "pushdown/parse/column_settler.hpp"
#include "pushdown/parse/table_copy.hpp"

namespace pushdown::detail {

/// The schema while its statements are applied. A view keeps the columns and types of its creation, but is bound only
/// at the end, as its sources may come later and most never change. Its columns are settled just before one does.
class schema_draft {
public:
    schema_draft(const macro_table& macros, text_store& store, column_budget& budget)
        : macros_{macros}, budget_{budget}, settler_{definitions_, macros, store, budget} {}

    const definition_store& definitions() const { return definitions_; }

    /// Replaces any that has its name.
    void add(std::unique_ptr<definition> added) {
        const qualified_name id = added->id();
        const relation& head = added->written.get();
        // A table may be made from the one that it replaces, and the settings of now are soon gone.
        const bool replaces_table = !head.is_view() && definitions_.find(id) != nullptr;
        if (added->takes_columns_from_query() && (replaces_table || !added->made_in.binds_as_usual())) settle(*added);
        if (head.declared.count == 0 && head.root == no_node && !added->is_alias() && added->how.like.name.empty())
            take_columns_of_targets(*added);
        const bool waits = !added->how.like.name.empty() && !take_structure(*added);
        if (definitions_.find(id) != nullptr) drop(id, added->made_at);
        detached_.erase(key_of(id));
        const int slot = definitions_.add(std::move(added));
        watch(slot);
        if (waits) copies_.emplace(definitions_.at(slot)->how.like.name.view(), slot);
        serve_copies_of(id.name);
    }

    void drop(const qualified_name& id, int moment) {
        vacate(id, moment);
        definitions_.drop(id);
    }

    /// Its name stays taken.
    void detach(const qualified_name& id, int moment) {
        drop(id, moment);
        detached_.insert(key_of(id));
    }

    bool is_taken(const qualified_name& id) const {
        return definitions_.find(id) != nullptr || detached_.contains(key_of(id));
    }

    void restore(const qualified_name& id) {
        detached_.erase(key_of(id));
        if (const int slot = definitions_.restore(id); slot != none) watch(slot);
    }

    /// With the tables that are detached from it.
    void drop_database(const text& database, int moment) {
        for (const qualified_name& id : definitions_.names_in(database)) drop(id, moment);
        std::erase_if(detached_, [&database](const name_key& key) { return key.first == database.view(); });
    }

    /// A policy stays with its name. Whether it also goes with its table depends on the server's version.
    void exchange(const qualified_name& a, const qualified_name& b, int moment) {
        for (const qualified_name& id : {a, b})
            if (definitions_.find(id) != nullptr) vacate(id, moment);
        if (policies_.contains(key_of(a))) add_policy(b);
        if (policies_.contains(key_of(b)) && definitions_.find(b) != nullptr) add_policy(a);
        definitions_.exchange(a, b);
    }

    /// On a table that may not exist yet, or with the name `*` on all of a database.
    void add_policy(const qualified_name& id) { policies_.insert(key_of(id)); }

    /// False if its columns are not known.
    bool settle(definition& subject) { return settler_.settle(subject); }

    /// To be called before any change of a table's columns but an addition.
    void before_change_of(const qualified_name& changing, int moment) {
        last_change_ = moment;
        std::vector<qualified_name> names{changing};
        std::vector<int> followers;
        while (!names.empty()) {
            const auto [first, last] = readers_.equal_range(key_of(names.back()));
            names.pop_back();
            for (auto at = first; at != last; ++at) {
                definition* const reader = definitions_.at(at->second);
                if (reader == nullptr || settle(*reader) || !reader->follows_sources()) continue;
                names.push_back(reader->id());
                followers.push_back(at->second);
            }
            readers_.erase(first, last);
        }
        for (const int follower : followers) watch(follower);
    }

    void note_addition(int moment) { last_change_ = moment; }

    /// After MODIFY QUERY.
    void renew_columns(definition& view) {
        vacate(view.id(), view.made_at);
        view.columns.reset();
        view.written.head.declared = {};
        if (!settle(view)) watch(definitions_.slot_of(view.id()));
    }

    /// What is left standing, each with the columns that it has by now.
    std::vector<std::unique_ptr<definition>> finish() && {
        definitions_.for_each([this](definition& one) { catch_up(one); });
        definitions_.for_each([this](definition& one) {
            relation& head = one.written.head;
            if (one.columns) head.declared = one.written.graph.add_columns(one.columns->now());
            head.has_row_policy =
                policies_.contains(key_of(head.id)) || policies_.contains(key_of({head.id.database, "*"}));
        });
        return std::move(definitions_).release();
    }

private:
    void vacate(const qualified_name& id, int moment) {
        before_change_of(id, moment);
        vacated_at_[key_of(id)] = moment;
    }

    /// Calls `visit` with each table that a name in a definition may mean.
    static void for_each_meaning(const definition& reader, const qualified_name& id, const auto& visit) {
        visit(key_of(id));
        for (const text& database : {reader.path().home, reader.path().current, temporary_database})
            if (id.database.empty() && !database.empty()) visit(key_of({database, id.name}));
    }

    void watch(int slot) {
        const definition& reader = *definitions_.at(slot);
        if (reader.columns || (!reader.takes_columns_from_query() && !reader.is_alias())) return;
        std::set<name_key> keys;
        for (const qualified_name& id : mentioned_names{reader, macros_}.all)
            for_each_meaning(reader, id, [&keys](const name_key& key) { keys.insert(key); });
        for (const name_key& key : keys) readers_.emplace(key, slot);
    }

    enum class drift : std::uint8_t { nothing, more_columns, other_types };

    /// What has become of a view's sources since its creation.
    drift drift_under(const definition& view) const {
        const int moment = view.made_at;
        if (!view.made_in.binds_as_usual()) return drift::other_types;
        if (last_change_ <= moment) return drift::nothing;
        const mentioned_names names{view, macros_};
        bool retyped = names.has_others;
        bool grew = false;
        for (const qualified_name& id : names.all) {
            for_each_meaning(view, id, [&](const name_key& key) {
                retyped = retyped || (vacated_at_.contains(key) && vacated_at_.at(key) > moment);
            });
            const definition* const source = definitions_.source_of(view, id);
            retyped = retyped || (source != nullptr && source->follows_sources());
            if (source == nullptr || !source->columns) continue;
            const column_history& history = *source->columns;
            grew = grew || history.grew_after(moment);
            retyped = retyped || view.has_term([&](const expr& e) {
                return e.kind == expr_kind::star
                           ? history.changed_after(moment)
                           : e.kind == expr_kind::identifier && history.was_touched_after(moment, e.name);
            });
        }
        return retyped ? drift::other_types : grew ? drift::more_columns : drift::nothing;
    }

    void catch_up(definition& subject) {
        if (subject.is_alias()) {
            if (definition* const table = definitions_.unaliased(&subject); table != nullptr && settle(*table))
                copy_from(*table, subject);
            return;
        }
        if (!subject.takes_columns_from_query() || subject.follows_sources()) return;
        const drift found = drift_under(subject);
        const bool is_settled = found != drift::nothing && settle(subject);
        subject.written.head.outlived_its_types =
            found == drift::other_types && (is_settled || !subject.made_in.binds_as_usual());
    }

    void copy_from(definition& model, definition& copy) {
        budget_.spend(model.columns->now().size, copy.made_at);
        if (budget_.has_room()) copy_structure(model.written.get(), model.columns->now(), copy.written);
    }

    /// A Distributed, Buffer or Merge table without columns gets those that its tables have as it is created.
    void take_columns_of_targets(definition& proxy) {
        const relation& head = proxy.written.get();
        relation as_engine = head;
        if (head.engine == "merge") as_engine.kind = relation_kind::merge;
        list<named_column> columns;
        name_index places;
        const auto take = [&](const qualified_name& id) {
            definition* const table = definitions_.unaliased(definitions_.find(id, proxy.path()));
            if (table == nullptr || !budget_.has_room() || !settle(*table)) return;
            for (const named_column& column : table->columns->now()) {
                if (const int place = places.find(column.name); place != none)
                    columns[place].result = common_type(columns[place].result, column.result);
                else
                    places.set(column.name,
                               columns.push(copy_column(table->written.get(), column, proxy.written.graph)));
            }
        };
        if (head.engine == "cluster" || head.engine == "clusterAllReplicas")
            take(table_named_by(head, 1));
        else
            for_each_target(as_engine, as_engine.kind == relation_kind::merge ? definitions_.names() : directory{},
                            proxy.made_in.database, take);
        budget_.spend(columns.size(), proxy.made_at);
        proxy.written.head.declared = proxy.written.graph.add_columns(columns);
    }

    /// For `CREATE TABLE copy AS model`, whose model may come later.
    bool take_structure(definition& copy) {
        definition* const named = definitions_.find(copy.how.like, copy.path());
        definition* const model = definitions_.unaliased(named);
        if (named != nullptr && named->is_alias() && copy.written.head.engine.empty())
            copy_structure(named->written.get(), {}, copy.written);
        else if (model != nullptr && model != &copy && model->how.like.name.empty() && settle(*model))
            copy_from(*model, copy);
        else
            return false;
        copy.written.get();  // its head must see the engine's arguments that it has just got
        copy.how.like = {};
        return true;
    }

    void serve_copies_of(const text& first_model) {
        for (std::vector<std::string_view> models{first_model.view()}; !models.empty();) {
            const auto [first, last] = copies_.equal_range(models.back());
            models.pop_back();
            for (auto at = first; at != last;) {
                definition* const copy = definitions_.at(at->second);
                const bool served = copy != nullptr && take_structure(*copy);
                if (served) models.push_back(copy->id().name.view());
                at = served ? copies_.erase(at) : std::next(at);
            }
        }
    }

    const macro_table& macros_;
    column_budget& budget_;
    definition_store definitions_;
    column_settler settler_;
    std::multimap<name_key, int>
        readers_;  ///< The slots of those not yet settled, under each table that they may read.
    std::multimap<std::string_view, int> copies_;
    std::map<name_key, int> vacated_at_;  ///< When a name last lost its table.
    std::set<name_key> policies_;
    std::set<name_key> detached_;
    int last_change_ = none;
};

}  // namespace pushdown::detail
