#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <string_view>
#include <vector>

#include "pushdown/tune/audit_report.hpp"

namespace pushdown {

namespace detail {

inline constexpr std::string_view audit_style = R"(
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1c2330; --faint: #5d6778; --line: #d3d9e2;
  --code: #f1f3f7; --bar: #8793a6; --cure: #2563c9; --good: #17703c; --idle: #8a5a00; --bad: #b42318 }
@media (prefers-color-scheme: dark) { :root { --page: #14171c; --card: #1c2129; --ink: #e4e8ef; --faint: #9aa5b5;
  --line: #3a4352; --code: #262d38; --bar: #6c788b; --cure: #6ba3ff; --good: #62cf8c; --idle: #e5b454; --bad: #ff8a80 } }
* { box-sizing: border-box }
body { margin: 0 auto; padding: 2rem 1rem; max-width: 68rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 1.6rem } h2 { margin: 0 0 .75rem; font-size: 1.1rem }
h3 { margin: 1.25rem 0 .4rem; font-size: .78rem; letter-spacing: .06em; text-transform: uppercase; color: var(--faint) }
p { margin: .4rem 0 } .faint { color: var(--faint) }
section { margin: 1.25rem 0; padding: 1.25rem; background: var(--card); border: 1px solid var(--line); border-radius: 8px }
pre, code { font: 13px/1.45 ui-monospace, monospace }
pre { margin: .4rem 0; padding: .7rem; max-height: 28rem; overflow: auto; white-space: pre-wrap; background: var(--code);
  border-radius: 6px }
.rank { display: grid; grid-template-columns: 1.6rem minmax(0, 5fr) minmax(0, 4fr) 5.5rem; gap: .6rem; align-items: center;
  padding: .25rem; color: inherit; text-decoration: none; border-radius: 4px }
.rank:hover { background: var(--code) } .rank > :last-child { text-align: right; white-space: nowrap }
.rank code { overflow: hidden; white-space: nowrap; text-overflow: ellipsis }
.bar { display: block; height: .9rem; min-width: 2px; background: var(--bar); border-radius: 2px }
.bar.curable { background: var(--cure) } .key .bar { display: inline-block; width: .9rem; margin: 0 .35rem -.1rem .25rem }
.path, .path ul { margin: 0; padding: 0; list-style: none } .path ul { margin-left: 1.1rem }
.path ul > li { position: relative; padding: .6rem 0 0 1.4rem; border-left: 2px solid var(--line) }
.path ul > li:last-child { border-color: transparent }
.path ul > li::before { content: ""; position: absolute; top: 0; left: -2px; width: 1.4rem; height: 1.7rem;
  border: solid var(--line); border-width: 0 0 2px 2px }
.layer { width: fit-content; max-width: 100%; padding: .35rem .7rem; border: 1px solid var(--line); border-radius: 6px }
.layer.table { border: 2px solid var(--faint) }
.prunes { color: var(--good) } .idle { color: var(--idle) } .gain { font-weight: 600 } p code { padding: 0 .2em; background: var(--code) }
.stopped, .wrong-rows { color: var(--bad) }
)";

/// Writes the page. It has no script and loads nothing, and every text of the report goes through `escaped`.
class page_writer {
public:
    explicit page_writer(const audit_report& report) : report_{report} {}

    std::string run() && {
        add(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>The costliest queries</title><style>)");
        out_ += audit_style;
        add("</style></head><body>\n<h1>The costliest queries</h1><p class=\"faint\">{}</p>\n", headline_of(report_));
        for (const std::string& note : report_.log.notes) add_paragraph("idle", "Note: " + note);
        if (!report_.queries.empty()) add_chart();
        for (int rank = 0; const audited_query& one : report_.queries) add_query(one, ++rank);
        return out_ + "</body></html>\n";
    }

private:
    static std::string escaped(std::string_view content) {
        std::string out;
        for (const char c : printable(content))
            c == '<' || c == '>' || c == '&' || c == '"' || c == '\'' ? out += fmt::format("&#{};", int{c}) : out += c;
        return out;
    }

    template <class... Texts>
    void add(fmt::format_string<std::conditional_t<true, std::string, Texts>...> markup, const Texts&... texts) {
        out_ += fmt::format(markup, escaped(fmt::to_string(texts))...);
    }

    /// What stands between backticks is code.
    void add_sentence(std::string_view words) {
        for (std::size_t open = 0, close = 0; (open = words.find('`')) != std::string_view::npos &&
                                              (close = words.find('`', open + 1)) != std::string_view::npos;
             words.remove_prefix(close + 1))
            add("{}<code>{}</code>", words.substr(0, open), words.substr(open + 1, close - open - 1));
        add("{}", words);
    }

    void add_paragraph(std::string_view style, std::string_view words) {
        add("<p class=\"{}\">", style);
        add_sentence(words);
        add("</p>\n");
    }

    void add_chart() {
        constexpr std::size_t longest_label = 200;
        const bool by_bytes = report_.selection.ranked_by == cost::bytes;
        const double largest = share_of(report_, report_.queries.front());
        add("<section><h2>By {}</h2>\n", by_bytes ? "bytes read" : "time");
        for (int rank = 0; const audited_query& one : report_.queries)
            add(R"(<a class="rank" href="#q{0}"><span>{0}</span><code>{1}</code>)"
                R"(<span><span class="bar{2}" style="width:{3}%"></span></span><span>{4}</span></a>)"
                "\n",
                ++rank, one.query.substr(0, longest_label), one.rewritten || !one.advice.empty() ? " curable" : "",
                fmt::format("{:.1f}", largest > 0 ? 100 * share_of(report_, one) / largest : 0),
                by_bytes ? size_in_words(one.read_bytes) : time_in_words(one.seconds));
        add(R"(<p class="key faint"><span class="bar curable"></span>has a rewrite or advice )"
            R"(<span class="bar"></span>has neither</p></section>)"
            "\n");
    }

    void add_query(const audited_query& one, int rank) {
        add("<section id=\"q{0}\"><h2>#{0} · {1}</h2>\n<pre>{2}</pre>\n", rank, figures_of(report_, one), one.query);
        add("<h3>Cause</h3>");
        add_paragraph("", one.cause);
        for (const finding& found : one.findings)
            if (says_more(found, one))
                add_paragraph(to_string(found.severity),
                              fmt::format("{}: {} [{}]", to_string(found.severity), found.message, found.code));
        if (one.path && !one.path->layers.empty()) {
            add("<h3>Path</h3><ul class=\"path\">");
            add_layer(*one.path, 0);
            add("</ul>\n");
        }
        if (one.rewritten)
            add("<h3>Rewritten</h3><pre>{}</pre><p class=\"faint\">The same rows, by {}.</p>\n", *one.rewritten,
                fmt::format("{}", fmt::join(one.rules, ", ")));
        if (!one.remark.empty()) add_paragraph("faint", one.remark);
        for (const advice& given : one.advice) {
            add("<h3>Advice to review</h3><pre>{}</pre>", given.statement);
            add_paragraph("", given.reason);
            add_paragraph("gain", given.gain);
        }
        add("</section>\n");
    }

    void add_layer(const explanation& path, int index) {
        const layer_report& layer = path.layers[index];
        add("<li><div class=\"layer{}\"><b>{}</b>", layer.read >= 0 ? " table" : "", layer.title);
        for (const condition_report& line : layer.conditions) {
            add("<br><code>{}</code>", line.form);
            if (!line.outcome.empty())
                add(" <span class=\"{}\">→ {}</span>",
                    line.stopped                 ? "stopped"
                    : line.prunes == answer::yes ? "prunes"
                                                 : "idle",
                    line.outcome);
        }
        if (layer.read >= 0 && layer.conditions.empty()) add("<br><span class=\"idle\">no condition arrives</span>");
        add("</div><ul>");
        for (int below = index + 1; below < std::ssize(path.layers); ++below)
            if (path.layers[below].parent == index) add_layer(path, below);
        add("</ul></li>");
    }

    const audit_report& report_;
    std::string out_;
};

}  // namespace detail

/// One self-contained page: the ranking as a chart, and for each query its path, its rewritten form and its advice.
inline std::string to_html(const audit_report& report) { return detail::page_writer{report}.run(); }

}  // namespace pushdown
