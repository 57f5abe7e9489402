#pragma once

#include <mpi.h>

#include <memory>
#include <sluice/interop/mpi/source.hpp>
#include <sluice/interop/mpi/terminals.hpp>
#include <tuple>

namespace sluice::detail::inline SLUICE_ABI {
namespace mpi {

/// A shard and its stages. It is no `source`, so that nothing can read it as if it were local.
template <source Local, stage... Stages>
struct [[nodiscard("a pipeline does nothing until a terminal runs it")]] sharded {
  std::shared_ptr<channel> link;
  Local local;
  std::tuple<Stages...> stages;

  /// Swaps each part for its form on a shard, and runs the result as any other pipeline.
  template <terminal Terminal>
  [[nodiscard]] auto execute(const Terminal& end) const {
    using head = part_source<Local, (coordinate_stage<Stages> || ...)>;
    team ranks(*link);
    const auto work = [&] {
      return detail::execute(std::apply(lower<head>{{{}, local, &ranks}}, stages),
                             mpi::shard_terminal(end, ranks));
    };
    if constexpr (only_plans<Terminal>) {
      return work();
    } else {
      return ranks.collectively(work);
    }
  }

  /// Initialising a container runs the pipeline, as `to<C>()` does.
  template <result_container C>
  operator C() const {  // NOLINT(google-explicit-constructor): that is its purpose
    return execute(to_terminal<whole_type<C>>{});
  }

 private:
  template <source Head>
  struct lower {
    Head head;

    auto operator()(const Stages&... each) const {
      return pipeline<Head, decltype(mpi::shard_stage(each, *head.ranks))...>{
          {}, head, {mpi::shard_stage(each, *head.ranks)...}};
    }
  };
};

template <source Local, stage... Stages>
auto extend(sharded<Local, Stages...> front) {
  return front;
}

template <source Local, stage... Stages, part Next, part... Rest>
auto extend(sharded<Local, Stages...> front, const Next& next, const Rest&... rest) {
  if constexpr (terminal<Next>) {
    return front.execute(next);
  } else if constexpr (splicing_stage<Next>) {
    return (next.splice(std::move(front)) | ... | detail::make_closure(rest));
  } else if constexpr (local_stage<Next> || spanning_stage<Next>) {
    return mpi::extend(
        sharded<Local, Stages..., Next>{std::move(front.link), std::move(front.local),
                                        std::tuple_cat(front.stages, std::tuple<Next>(next))},
        rest...);
  } else {
    static_assert(never<Next>,
                  "sluice: this stage needs its neighbours, which a shard keeps on other ranks; "
                  "collect(root) the items into a container first, or put the stage inside "
                  "shard(comm, r | stage) to run it on each part alone.");
    return bad_result{};
  }
}

template <source Local, stage... Stages, part... Parts>
auto operator|(sharded<Local, Stages...> front, const closure<Parts...>& back) {
  return back.parts.apply(
      [&](const Parts&... each) { return mpi::extend(std::move(front), each...); });
}

/// Prints this rank's part. Every rank must call it.
template <class Traits, source Local, stage... Stages>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const sharded<Local, Stages...>& items) {
  return detail::print_excerpt(out, items.execute(excerpt_terminal{}));
}

}  // namespace mpi

template <class Local, class... Stages>
struct source_adapter<mpi::sharded<Local, Stages...>> {
  static bad_source adapt(const mpi::sharded<Local, Stages...>& /*given*/) {
    static_assert(never<Local>,
                  "sluice: a shard can only begin a pipeline; combine the local ranges first, as "
                  "in shard(comm, zip(a, b)).");
    return {};
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// The sequence made of every rank's `local`, in rank order. `local` is a source or an unfiltered
/// pipeline. Every rank of `comm` must make the shard, and run the same pipelines on it.
template <class Local>
[[nodiscard]] auto shard(MPI_Comm comm, Local&& local) {
  auto link = detail::mpi::channel::of(comm);
  auto part = detail::as_inner_source(std::forward<Local>(local));
  return detail::mpi::sharded<decltype(part)>{std::move(link), std::move(part), {}};
}

}  // namespace sluice::inline SLUICE_ABI
