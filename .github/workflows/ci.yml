# Everything that can be checked without a GPU: the quick legs for each change, all of them weekly.
name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 180
    env:
      DEBIAN_FRONTEND: noninteractive
      FULL: ${{ github.event_name == 'schedule' || github.event_name == 'workflow_dispatch' }}
    steps:
      - name: Install the CUDA toolkit
        run: |
          apt-get update -qq
          apt-get install -qq --no-install-recommends bzip2 ca-certificates curl git
          curl -fsSL -o /tmp/cuda-keyring.deb \
            https://developer.download.nvidia.com/compute/cuda/repos/debian12/x86_64/cuda-keyring_1.1-1_all.deb
          dpkg -i /tmp/cuda-keyring.deb
          apt-get update -qq
          apt-get install -qq --no-install-recommends cuda-nvcc-13-0 cuda-cudart-dev-13-0 \
            cuda-cccl-13-0 cuda-nvtx-13-0 libcurand-dev-13-0
          echo /usr/local/cuda-13.0/bin >>"$GITHUB_PATH"

      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - name: Install a conda client, for the newer CCCL
        if: env.FULL == 'true'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none

      - name: Check
        run: .ci/run ${{ env.FULL == 'true' && '--full' || '' }}
