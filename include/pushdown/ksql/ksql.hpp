#pragma once

// All of the ksqlDB part that needs no JSON library. The rest is test_driver.hpp and report.hpp.
#include "pushdown/dsl/functions.hpp"
#include "pushdown/dsl/operators.hpp"
#include "pushdown/dsl/sql.hpp"
#include "pushdown/ksql/contracts.hpp"
#include "pushdown/ksql/define.hpp"
#include "pushdown/ksql/pipeline.hpp"
#include "pushdown/ksql/push_filters.hpp"
