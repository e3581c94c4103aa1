// `pushdown codegen` for pushdown_add_schema, which builds it where the program is not given. It needs no CLI11.
#include <iostream>
#include <map>
#include <pushdown/codegen.hpp>

int main(int argc, char** argv) try {
    std::vector<std::filesystem::path> schemas;
    std::map<std::string, std::string> options;
    for (int i = 2; i + 1 < argc; i += 2) {
        if (std::string_view{argv[i]} == "--schema") schemas.emplace_back(argv[i + 1]);
        options[argv[i]] = argv[i + 1];
    }
    const auto header =
        generate_header(pushdown::catalog::from_files(schemas, options["--database"]), options["--namespace"]);
    for (const auto& why : header.left_out) std::cerr << why.where().diagnostic("warning", why.cause()) << '\n';
    header.save(options["--output"]);
} catch (const std::exception& refused) {
    std::cerr << refused.what() << '\n';
    return 2;
}
