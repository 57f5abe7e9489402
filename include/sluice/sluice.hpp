// Sluice: a thin C++20 range layer over CUB and Thrust. docs/reference.md describes every name.
#pragma once

#include <sluice/core/config.hpp>

// Under an older standard, the one message of config.hpp is all that should be seen.
#if __cplusplus >= 202002L

#include <sluice/core/buffer.hpp>
#include <sluice/core/context.hpp>
#include <sluice/core/errors.hpp>
#include <sluice/core/scalar.hpp>
#include <sluice/sources/buffer.hpp>
#include <sluice/sources/counted.hpp>
#include <sluice/sources/iota.hpp>
#include <sluice/sources/span.hpp>
#include <sluice/sources/vector.hpp>
#include <sluice/stages/indices.hpp>
#include <sluice/stages/nonzero.hpp>
#include <sluice/stages/on.hpp>
#include <sluice/stages/transform.hpp>
#include <sluice/stages/where.hpp>
#include <sluice/terminals/count.hpp>
#include <sluice/terminals/explain.hpp>
#include <sluice/terminals/into.hpp>
#include <sluice/terminals/to.hpp>

#endif
