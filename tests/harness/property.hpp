#pragma once

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <cstdlib>
#include <sstream>
#include <utility>

#include "harness/catch.hpp"

namespace harness {

/// Checks a RapidCheck property on the same `runs` inputs every time. Set RC_PARAMS to choose others.
template <class Property>
void check_property(Property&& property, int runs = 100) {
    rc::detail::TestParams parameters{.seed = 1, .maxSuccess = runs};
    if (std::getenv("RC_PARAMS") != nullptr) parameters = rc::detail::configuration().testParams;
    rc::detail::TestListenerAdapter silent;
    const auto outcome =
        rc::detail::checkProperty(rc::detail::toProperty(std::forward<Property>(property)), {}, parameters, silent, {});
    std::ostringstream report;
    rc::detail::printResultMessage(outcome, report);
    INFO(report.str());
    REQUIRE(outcome.template is<rc::detail::SuccessResult>());
}

}  // namespace harness
