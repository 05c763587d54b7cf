# Save as .github/workflows/faultrank.yml, and replace OWNER.
name: faultrank
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  report:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # all history and tags
          persist-credentials: false
      - uses: OWNER/faultrank@main
