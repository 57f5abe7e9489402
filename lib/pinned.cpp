#include "pinned.hpp"

#include <cstring>
#include <mutex>
#include <vector>

#include "platform.hpp"

namespace sluice::detail::inline SLUICE_LIB {
namespace {

constexpr std::size_t pieces_per_slab = 256;

struct piece_store {
  std::mutex mutex;
  std::vector<void*> idle;
  std::size_t made = 0;

  void* take() {
    const std::scoped_lock lock(mutex);
    if (idle.empty()) {
      idle.reserve(made + pieces_per_slab);  // so that give_back cannot throw
      auto* slab =
          static_cast<std::byte*>(platform::allocate_pinned(pieces_per_slab * pinned_piece_bytes));
      made += pieces_per_slab;
      for (std::size_t i = 0; i < pieces_per_slab; ++i) {
        idle.push_back(slab + (i * pinned_piece_bytes));
      }
    }
    void* piece = idle.back();
    idle.pop_back();
    return piece;
  }

  void give_back(void* piece) {
    const std::scoped_lock lock(mutex);
    idle.push_back(piece);
  }
};

}  // namespace

std::shared_ptr<void> take_pinned_piece() {
  // Never destroyed: global contexts and buffers need it until the process ends.
  static auto* const store = new piece_store;
  void* piece = store->take();
  std::memset(piece, 0, pinned_piece_bytes);
  return {piece, [](void* done) { store->give_back(done); }};
}

}  // namespace sluice::detail::inline SLUICE_LIB
