// Runs a terminal on a pipeline: plan, launch, and wait if it returns a value.
#pragma once

#include <sluice/pipeline/pipeline.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Where `Pipeline | Terminal` runs, and whether it may.
template <any_pipeline Pipeline, terminal Terminal>
struct execution_traits {
  static constexpr part_traits traits = traits_of<Pipeline, Terminal>;
  static constexpr memory_space memory =
      traits.memory == memory_space::either ? memory_space::device : traits.memory;
  using execution_type =
      execution_on<memory, Terminal::synchronizes || memory == memory_space::host,
                   traits.placements != 0 || SLUICE_DETAIL_KERNELS == 0>;

  /// Where there are no graphs, a recording keeps a copy of the pipeline.
  static constexpr bool is_recorded_as_function =
      cpu_execution<execution_type> && !execution_type::synchronizes && traits.placements != 0;

  static constexpr bool one_space = memory != memory_space::mixed;
  static_assert(one_space,
                "sluice: this pipeline mixes host and device memory; copy one side over first, "
                "with to<thrust::device_vector>() or to<std::vector>().");

  static constexpr bool placed_once = traits.placements <= 1;
  static_assert(placed_once, "sluice: a pipeline runs in one place; keep only one on(...).");

  static constexpr bool outlives_work = execution_type::synchronizes || !traits.owns;
  static_assert(outlives_work,
                "sluice: this terminal does not wait, so a temporary in the pipeline would be "
                "freed while it is still being read; give that container a name first.");

  static constexpr bool has_compiler = SLUICE_DETAIL_KERNELS != 0 || cpu_execution<execution_type>;
  static_assert(has_compiler || !one_space,
                "sluice: a pipeline on the device needs nvcc; put it in a .cu file, or add "
                "on(host), or build with SLUICE_BACKEND=host.");

  static constexpr bool valid = one_space && placed_once && outlives_work && has_compiler;
};

/// Stands in for the result of a pipeline that was refused, so that one error is all there is.
struct bad_result {
  template <class T>
  operator T() const;  // NOLINT(google-explicit-constructor)
};

template <class Terminal>
concept only_plans = requires { Terminal::plans_only; };

/// Launches a pipeline that has been planned on `exec`.
template <any_execution Exec, any_pipeline Pipeline, terminal Terminal>
auto launch_planned(Exec& exec, const Pipeline& items, const Terminal& end) {
  exec.begin_launch(Terminal::name);
  if constexpr (Terminal::synchronizes) {
    auto fetch = end.launch(exec, items);
    exec.finish();
    return fetch();
  } else {
    end.launch(exec, items);
    exec.finish();
  }
}

template <any_execution Exec, any_pipeline Pipeline, terminal Terminal>
void record_function(Exec& recorded, const Pipeline& items, const Terminal& end) {
  recorded.record([items, end] {
    Exec exec(items.placed(), traits_of<Pipeline, Terminal>.reads_scalars);
    end.launch(exec, items);
    detail::launch_planned(exec, items, end);
  });
}

template <any_pipeline Pipeline, terminal Terminal>
auto execute(const Pipeline& items, const Terminal& end) {
  using plan = execution_traits<Pipeline, Terminal>;
  if constexpr (!plan::valid) {
    return bad_result{};
  } else if constexpr (only_plans<Terminal>) {
    execution_on<plan::memory, Terminal::plans_a_wait || plan::memory == memory_space::host> exec(
        items.placed(), plan::traits.reads_scalars);
    return end.launch(exec, items);
  } else {
    typename plan::execution_type exec(items.placed(), plan::traits.reads_scalars);
    (void)end.launch(exec, items);
    if constexpr (plan::is_recorded_as_function) {
      if (exec.is_recorded()) return detail::record_function(exec, items, end);
    }
    return detail::launch_planned(exec, items, end);
  }
}

template <any_pipeline Pipeline, terminal Terminal>
void reserve_on(context_state& ctx, const Pipeline& items, const Terminal& end) {
  using plan = execution_traits<Pipeline, Terminal>;
  static_assert(plan::memory != memory_space::host,
                "sluice: a host pipeline uses no context, so there is nothing to reserve.");
  if constexpr (plan::valid) {
    const context_state* named = items.placed().ctx;
    if (named != nullptr && named != &ctx) {
      throw sluice_error("reserve: the pipeline is on another context; call that one's reserve");
    }
    execution_on<plan::memory, plan::execution_type::synchronizes> exec(placement{.ctx = &ctx},
                                                                        plan::traits.reads_scalars);
    (void)end.launch(exec, items);
    exec.preload_kernels();
    (void)end.launch(exec, items);
    exec.finish();
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
