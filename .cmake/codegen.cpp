// `pushdown codegen` for pushdown_add_schema, which builds it where the program is not given. It needs no CLI11.
#include <iostream>
#include <map>
#include <pushdown/codegen.hpp>
#include <pushdown/versions/version_text.hpp>

int main(int argc, char** argv) try {
    std::vector<std::filesystem::path> schemas;
    std::map<std::string, std::string> options;
    pushdown::server_description server;
    for (int i = 2; i < argc; ++i) {
        const std::string name = argv[i];
        const std::string value = options[name] = name == "--inline-views" || i + 1 == argc ? "" : argv[++i];
        if (name == "--schema") schemas.emplace_back(value);
        if (name == "--set")
            server.settings.emplace_back(value.substr(0, value.find('=')), value.substr(value.find('=') + 1));
    }
    if (options.contains("--server-version"))
        server.take_versions(pushdown::with_versions({}, options["--server-version"]));
    if (options.contains("--profile")) server.calibration = pushdown::read_source(options["--profile"]).text;
    server.inlines_views = options.contains("--inline-views");
    const auto header =
        generate_header(pushdown::catalog::from_files(schemas, options["--database"]), options["--namespace"], server);
    for (const auto& why : header.left_out) std::cerr << why.where().diagnostic("warning", why.cause()) << '\n';
    header.save(options["--output"]);
} catch (const std::exception& refused) {
    std::cerr << refused.what() << '\n';
    return 2;
}
