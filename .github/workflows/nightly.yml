name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      share:
        description: A share of experiments/nightly.yml, or none. Empty takes the next.
        type: string
      accept:
        description: Make the last night the baseline instead of measuring
        type: boolean

permissions:
  contents: read

# Each night starts from what the one before it saved.
concurrency:
  group: nightly

jobs:
  nightly:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    env:
      SHARE: ${{ inputs.share }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - name: Let bubblewrap and mmdebstrap make user namespaces
        run: |
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          grep -q "^$USER:" /etc/subuid ||
            sudo usermod --add-subuids 1000000-1065535 --add-subgids 1000000-1065535 "$USER"

      # A cache cannot be overwritten, so each night saves its own and the next takes the newest.
      - name: Restore the build cache
        id: builds
        if: ${{ !inputs.accept }}
        uses: actions/cache/restore@v5
        with:
          path: ~/.cache/iskios
          key: builds-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: builds-

      - name: Restore the baselines and the trend
        id: nights
        uses: actions/cache/restore@v5
        with:
          path: results/nightly
          key: nights-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nights-

      - name: Set up
        id: setup
        run: make setup

      - name: Accept the last night
        if: inputs.accept
        run: make nightly-accept

      - name: Measure and compare
        id: night
        if: ${{ !inputs.accept }}
        timeout-minutes: 90
        run: |
          rm -f results/nightly/comparison.*
          make nightly

      - name: Save the baselines and the trend
        if: always() && steps.setup.outcome == 'success'
        uses: actions/cache/save@v5
        with:
          path: results/nightly
          key: ${{ steps.nights.outputs.cache-primary-key }}

      - name: Show the comparison
        if: always() && steps.night.outcome != 'skipped' && hashFiles('results/nightly/comparison.md')
        run: cat results/nightly/comparison.md >>"$GITHUB_STEP_SUMMARY"

      - name: Publish the Markdown, the JUnit XML and the trend
        if: always() && steps.night.outcome != 'skipped'
        uses: actions/upload-artifact@v6
        with:
          name: comparison-${{ github.run_attempt }}
          path: |
            results/nightly/comparison.*
            results/nightly/trend.*

      - name: Publish the runs of a failed night, and the baselines
        if: failure() && steps.night.outcome == 'failure'
        uses: actions/upload-artifact@v6
        with:
          name: nights-${{ github.run_attempt }}
          path: results/nightly
          retention-days: 14

      - name: Bound the build cache
        if: always() && steps.night.outcome != 'skipped'
        run: .venv/bin/iskios cache prune

      - name: Save the build cache
        if: always() && steps.night.outcome != 'skipped'
        uses: actions/cache/save@v5
        with:
          path: ~/.cache/iskios
          key: ${{ steps.builds.outputs.cache-primary-key }}

  # Its builds and its hours of stress would not fit a night's share. It needs no stored baseline.
  compatibility:
    if: ${{ !inputs.accept && !inputs.share }}
    runs-on: ubuntu-24.04
    timeout-minutes: 360
    # Each kernel takes over an hour, so one job for all could run out of time.
    strategy:
      fail-fast: false
      matrix:
        variant: [iskios-full, iskios+pt+irq-full, pkk+xom+ss-swo-inline-full]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - name: Let bubblewrap and mmdebstrap make user namespaces
        run: |
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          grep -q "^$USER:" /etc/subuid ||
            sudo usermod --add-subuids 1000000-1065535 --add-subgids 1000000-1065535 "$USER"

      - name: Compare features, selftests and stress with unpatched Linux
        env:
          VARIANT: ${{ matrix.variant }}
        run: |
          make setup
          .venv/bin/iskios reproduce --profile compatibility --variants "vanilla-full,$VARIANT"

      - name: Publish the run
        if: always()
        uses: actions/upload-artifact@v6
        with:
          name: compatibility-${{ matrix.variant }}-${{ github.run_attempt }}
          path: results/compatibility-*
          retention-days: 14
