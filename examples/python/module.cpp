// `pushdown._core`. Results cross as the JSON of the command line, of which `pushdown/__init__.py` makes typed values.
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <filesystem>
#include <memory>

#include "pushdown/calibration.hpp"
#include "pushdown/lint/diff_formats.hpp"
#include "pushdown/lint/formats.hpp"
#include "pushdown/lint/repository.hpp"

namespace nb = nanobind;
using namespace pushdown;

namespace {

using paths = std::vector<std::filesystem::path>;
using strings = std::vector<std::string>;

/// A profile, and the calibration that it refers to.
struct owned_profile {
    profile assumed;
    std::shared_ptr<const calibration> measured{};

    owned_profile with(const profile& changed) const { return {changed, measured}; }
};

owned_profile calibrated(const std::string& json) {
    const auto measured = std::make_shared<const calibration>(read_calibration(json));
    return {profile{*measured}, measured};
}

owned_profile with_setting(const owned_profile& base, std::string_view name, std::string_view value) {
    detail::failure problem;
    check_setting(problem, detail::none, detail::text{name});
    throw_if_failed(problem);
    return base.with(base.assumed.set(name, value));
}

std::pair<std::string, std::string> explained(const catalog& schema, const std::string& sql, const owned_profile& in) {
    const explanation found = explain_with_findings(schema.parse(sql, in.assumed), in.assumed);
    return {to_json(found), to_text(found)};
}

std::pair<std::string, strings> rewritten(const catalog& schema, const std::string& sql, const owned_profile& in) {
    const query result = rewrite(schema.parse(sql, in.assumed), in.assumed);
    strings rules;
    for (const rule_use& use : trace(result)) rules.push_back(use.rule);
    return {to_sql(result), rules};
}

/// The findings of one query, which may have placeholders, or of all views.
std::string linted(const catalog& schema, const std::optional<std::string>& sql, const owned_profile& in) {
    lint_report report;
    if (sql) {
        const detail::written_query written{
            detail::share({"<query>", *sql}),
            {0, static_cast<int>(std::min<std::size_t>(sql->size(), limits::source_bytes + 1))},
            std::make_shared<const profile>(in.assumed),
            {},
            {}};
        report.findings = lint(written.parse(schema), in.assumed);
    } else {
        for (const relation_info& one : schema.relations())
            std::ranges::move(one.problem() ? std::vector{detail::unreadable(*one.problem())} : lint(one, in.assumed),
                              std::back_inserter(report.findings));
    }
    detail::sort_and_merge(report.findings);
    return to_json(report);
}

repository repository_of(const paths& places, const std::string& database, const strings& exclude) {
    repository files{.paths = places, .database = database};
    for (const std::string& pattern : exclude) files.exclude.add(pattern);
    return files;
}

std::string linted_files(const paths& places, const paths& schemas, const paths& dbt, const std::string& database,
                         const strings& exclude, const strings& ignore,
                         const std::optional<std::filesystem::path>& baseline, const owned_profile& in) {
    repository files = repository_of(places, database, exclude);
    files.schemas = schemas;
    files.dbt = dbt;
    files.ignore = ignore;
    lint_report report = lint(files, in.assumed);
    if (baseline) apply_baseline(report, *baseline);
    return to_json(report);
}

std::string compared(const paths& before, const paths& after, const paths& places, const std::string& database,
                     const owned_profile& in) {
    return to_json(diff(repository_of(places, database, {}), before, after, in.assumed));
}

void raise_as(const std::exception_ptr& thrown, void* /*payload*/) {
    const auto raise = [](const error& fault) {
        const auto decoded = [](std::string_view bytes) {
            return nb::steal(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace"));
        };
        const nb::object type = nb::module_::import_("pushdown").attr("Error");
        const location& where = fault.where();
        PyErr_SetObject(
            type.ptr(),
            type(decoded(fault.what()), decoded(fault.cause()), decoded(where.file), where.line, where.column).ptr());
    };
    try {
        std::rethrow_exception(thrown);
    } catch (const error& fault) {
        raise(fault);
    } catch (const std::invalid_argument& refused) {
        raise(error{refused.what()});
    } catch (const std::filesystem::filesystem_error& refused) {
        raise(error{refused.code().message(), {refused.path1().string()}});
    }
}

}  // namespace

NB_MODULE(_core, m) {
    const nb::call_guard<nb::gil_scoped_release> without_gil;
    nb::register_exception_translator(raise_as);
    m.attr("version") = PUSHDOWN_VERSION_STRING;

    using self = const owned_profile&;
    nb::class_<owned_profile>(m, "Profile")
        .def(nb::init<>())
        .def_static("calibrated", calibrated)
        .def("versions",
             [](self p, std::pair<int, int> first, std::pair<int, int> last) {
                 return p.with(p.assumed.versions({first.first, first.second}, {last.first, last.second}));
             })
        .def("set", with_setting)
        .def("enable", [](self p, std::string_view rule) { return p.with(p.assumed.enable(rule)); })
        .def("disable", [](self p, std::string_view rule) { return p.with(p.assumed.disable(rule)); })
        .def("inline_views", [](self p, bool allowed) { return p.with(p.assumed.inline_views(allowed)); })
        .def("lookup_limit", [](self p, int most) { return p.with(p.assumed.lookup_limit(most)); });

    nb::class_<catalog>(m, "Catalog")
        .def_static(
            "from_text",
            [](const std::string& sql, const std::string& database) {
                return catalog{std::vector<source_text>{{"<schema>", sql}}, database};
            },
            without_gil)
        .def_static("from_files", &catalog::from_files, without_gil)
        .def(
            "relations", [](const catalog& schema) { return to_json(schema); }, without_gil)
        .def("explain", explained, without_gil)
        .def("rewrite", rewritten, without_gil)
        .def("lint", linted, nb::arg("sql").none(), nb::arg("profile"), without_gil);

    m.def("lint", linted_files, nb::arg("paths"), nb::arg("schemas"), nb::arg("dbt"), nb::arg("database"),
          nb::arg("exclude"), nb::arg("ignore"), nb::arg("baseline").none(), nb::arg("profile"), without_gil);
    m.def("diff", compared, without_gil);
}
