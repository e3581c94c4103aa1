// expect: a row is a plain struct, with public members and no constructor
#include "pushdown/fetch.hpp"

using namespace pushdown;

struct sale {
#ifndef PUSHDOWN_TWIN
    explicit sale(int number) : id{number} {}
#endif
    int id;
};

auto sales(any_connection& db) { return fetch<sale>(db, statement{"SELECT id FROM sales"}).to_vector(); }
