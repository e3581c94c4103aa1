#include "generator/runs.hpp"
#include "versions/recording.hpp"

namespace {

/// The engine of another version. It has one session, so each setting is taken back after its use.
class wheel_judge : public generator::judge {
public:
    explicit wheel_judge(const versions::server_version& version) : name_{versions::name_of(version)}, engine_{name_} {
        for (const auto& [name, value] : tuning)
            if (engine_.query("SELECT 1 FROM system.settings WHERE name = '" + name + '\'').text() == "1\n")
                set(name, value);
    }

    std::string ask(const pushdown::statement& sent, const std::string& /*user*/) override {
        return under(sent, [&] { return engine_.query(sent.sql, format).text(); });
    }

    std::vector<pushdown::embedded::read> explain(const pushdown::statement& sent) {
        return under(sent, [&] { return engine_.explain(sent.sql); });
    }

    std::string description() const override { return "ClickHouse " + name_; }

private:
    void set(const std::string& name, const std::string& value) {
        engine_.query(pushdown::detail::string_of("SET ", std::string_view{name}, " = ",
                                                  pushdown::detail::string_literal{pushdown::detail::text{value}}));
    }

    void take_back_settings() {
        for (const std::string& name : std::exchange(changed_, {})) engine_.query("SET " + name + " = DEFAULT");
    }

    template <class Use>
    std::invoke_result_t<Use> under(const pushdown::statement& sent, const Use& use) {
        take_back_settings();
        for (const auto& [name, value] : sent.parameters) set("param_" + name, value);
        for (const auto& [name, value] : sent.settings) set(name, value), changed_.push_back(name);
        return use();
    }

    void run(const generator::script& statements) override {
        take_back_settings();
        for (const std::string& statement : statements) {
            if (statement.starts_with("SET database_atomic_wait")) continue;  // some engines would wait for ever
            engine_.query(statement);
            if (statement.starts_with("SET ")) changed_.push_back(statement.substr(4, statement.find(' ', 4) - 4));
        }
    }

    std::string name_;
    versions::wheel_engine engine_;
    std::vector<std::string> changed_;
};

/// Rewrites keep their rows, and no verdict promises what the engine does not do.
void check_version(const versions::server_version& version, int schemas, std::uint32_t seed) {
    wheel_judge server{version};
    const pushdown::profile assumed = versions::profile_of(version);
    std::map<conformance::grade, int> grades;
    const auto check_verdicts = [&](const pushdown::catalog& schema, const generator::request& asked) {
        nlohmann::json indexes;
        try {
            indexes = versions::indexes_of(server.explain(asked.sent));
        } catch (const pushdown::embedded::error&) {
            return;
        }
        const auto predicted = conformance::usage_of(explain(schema.parse(asked.sent.sql), assumed));
        const auto measured = versions::usage_in(indexes);
        const conformance::grade given = conformance::grade_of(predicted, measured);
        ++grades[given];
        if (given != conformance::grade::false_claim) return;
        std::string ddl;
        for (const auto& info : schema.relations()) ddl += to_ddl(info) + ";\n";
        FAIL_CHECK(server.description() << '\n'
                                        << ddl << asked.sent.sql << '\n'
                                        << conformance::describe(predicted) << '\n'
                                        << conformance::describe(measured));
    };
    generator::check_schemas({.server = server,
                              .shapes = generator::modelled_shapes,
                              .seed = seed,
                              .base = assumed,
                              .on_agreement = check_verdicts},
                             schemas);
    fmt::print("{}: {} verdicts agree, {} unknown, {} missed\n", server.description(),
               grades[conformance::grade::agrees], grades[conformance::grade::unknown],
               grades[conformance::grade::miss]);
}

}  // namespace

TEST_CASE("generated queries keep their rows on 26.3, and are promised nothing false") { check_version({26, 3}, 4, 1); }

TEST_CASE("a long run on each version", "[.long]") {
    const std::string wanted = generator::from_environment("PUSHDOWN_VERSIONS", "24.8 25.8 26.3 26.9 26.11");
    const auto seed = static_cast<std::uint32_t>(std::stoul(generator::from_environment("PUSHDOWN_SEED", "2")));
    for (const auto& version : versions::versions_in(wanted)) check_version(version, 25, seed);
}
