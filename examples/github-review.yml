# Save as .github/workflows/faultrank-review.yml, and replace OWNER.
name: faultrank review
on: pull_request
permissions:
  contents: read
  pull-requests: write
concurrency: # or two runs could each post a comment
  group: faultrank-review-${{ github.ref }}
  cancel-in-progress: true
jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/faultrank@main
        with:
          command: review
