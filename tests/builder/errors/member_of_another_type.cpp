// expect: `customer` is UInt32, which is read as uint32_t, and the row has it as int32_t
#include "builder/schema.hpp"
#include "pushdown/embedded/fetch.hpp"

using namespace pushdown;

#ifdef PUSHDOWN_TWIN
using customer_id = std::uint32_t;
#else
using customer_id = int;
#endif

struct person {
    BOOST_HANA_DEFINE_STRUCT(person, (customer_id, customer), (std::string, name));
};

auto everybody(embedded::engine& db) { return embedded::fetch<person>(db, from<shop::customers>); }
