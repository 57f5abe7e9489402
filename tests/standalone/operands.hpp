// What the rows of uses.txt work on. Only declarations, so that each use is the first to
// instantiate what it needs.
#pragma once

#include <thrust/device_vector.h>
#include <iostream>
#include <span>

#include <array>
#include <cuda/std/mdspan>
#include <sluice/sluice.hpp>
#include <vector>

struct add_points {
  SLUICE_FN float3 operator()(float3 a, float3 b) const {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
};

struct record {
  int fields[256];  // 1 KB
};

struct add_records {
  SLUICE_FN record operator()(record a, const record& b) const {
    for (int i = 0; i < 256; ++i) a.fields[i] += b.fields[i];
    return a;
  }
};

extern thrust::device_vector<float> v;
extern thrust::device_vector<float> w;
extern thrust::device_vector<int> ints;
extern std::array<float, 6> host_array;
extern thrust::device_vector<float3> points;
extern thrust::device_vector<record> records;
extern float* pointer;
extern sluice::buffer<float> out;
extern sluice::buffer<float> rest;
extern sluice::buffer<sluice::index_t> numbers;
extern sluice::scalar<sluice::index_t> n;
extern sluice::hash_table<int> table;
extern sluice::context ctx;

/// Takes what a terminal returns.
template <class T>
void keep(const T& result);
