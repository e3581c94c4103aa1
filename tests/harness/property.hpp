#pragma once

#include <rapidcheck.h>

#include <cstdlib>
#include <sstream>
#include <utility>

#include "harness/catch.hpp"

namespace harness {

/// Checks a RapidCheck property on the same `runs` inputs every time. Set RC_PARAMS to choose others.
template <class Property>
void check_property(Property&& property, int runs = 100) {
    auto parameters = rc::detail::configuration().testParams;
    if (std::getenv("RC_PARAMS") == nullptr) {
        parameters.seed = 1;
        parameters.maxSuccess = runs;
    }
    const auto outcome =
        rc::detail::checkTestable(std::forward<Property>(property), rc::detail::TestMetadata{}, parameters);
    std::ostringstream report;
    rc::detail::printResultMessage(outcome, report);
    INFO(report.str());
    REQUIRE(outcome.template is<rc::detail::SuccessResult>());
}

}  // namespace harness
