# Add to .gitlab-ci.yml, and replace OWNER.
faultrank-review:
  image: python:3.13
  rules:
    - if: $CI_MERGE_REQUEST_IID
  allow_failure: true
  resource_group: faultrank-review-$CI_MERGE_REQUEST_IID # or two runs could each post a comment
  variables:
    GIT_STRATEGY: clone # a reused checkout may be shallow
    GIT_DEPTH: "0"
    FAULTRANK_CACHE_DIR: $CI_PROJECT_DIR/.faultrank-cache
  cache:
    key: faultrank
    paths: [.faultrank-cache]
  script:
    - pip install --quiet git+https://github.com/OWNER/faultrank
    - faultrank review --comment --to-ref "${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-HEAD}"
